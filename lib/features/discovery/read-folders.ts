import pLimit from "p-limit";
import { batchesOf } from "@/lib/base/collections";
import { explain } from "@/lib/base/errors";
import { storedReadmes } from "@/lib/core/db/stored";
import { isOutage, type LibraryFile } from "@/lib/core/library-file";
import { isReadme } from "@/lib/core/names/file-kinds";
import { countryOfKey } from "@/lib/core/names/folder-name";
import type { Job } from "@/lib/features/job";
import type { VersionFolder } from "./folders/discover";
import { byPath } from "./folders/folder-tree";
import { filesTokenOf, readEvidence, readReadmes, type Unread } from "./read-evidence";
import { saveFolders, saveMissing, saveReadmes, type FolderReading } from "./save-discovery";

const FOLDERS_A_TRANSACTION = 200;

export type Known = { id: string; name: string; path: string; filesToken: string; missingSince: Date | null };

/** Of one survey, or of all. */
export const knownVersions = ({ db }: Job, surveyId?: string): Promise<Known[]> =>
  db.version.findMany({
    where: { surveyId },
    select: { id: true, name: true, path: true, filesToken: true, missingSince: true },
  });

export type FolderReport = { versions: number; arrived: number; changed: number; missing: number; failed: number };

/** A listing compared with the known versions. */
export type Comparison = { present: number; missing: Known[]; changed: { folder: VersionFolder; known?: Known }[] };

export function compareFolders(folders: VersionFolder[], known: Known[]): Comparison {
  const byId = new Map(known.map((version) => [version.id, version]));
  function isAsKnown(folder: VersionFolder): boolean {
    const version = byId.get(folder.key);
    return version?.path === folder.path && version.filesToken === filesTokenOf(folder);
  }

  // A folder emptied of all its files is being removed, which is not the same as losing its README.
  const present = folders.filter((folder) => folder.files.length > 0 || !byId.has(folder.key) || isAsKnown(folder));
  const presentIds = new Set(present.map((folder) => folder.key));
  return {
    present: present.length,
    missing: known.filter((version) => !presentIds.has(version.id)),
    changed: present.filter((folder) => !isAsKnown(folder)).map((folder) => ({ folder, known: byId.get(folder.key) })),
  };
}

/** Updates the known versions from their folders. */
export async function readFolders(
  job: Job,
  { present, missing, changed }: Comparison,
  files: LibraryFile[],
): Promise<FolderReport> {
  if (missing.length > 0) await noteMissing(job, missing, files);
  const report = { versions: present, arrived: 0, changed: 0, missing: missing.length, failed: 0 };
  for (const outcome of await readChanged(job, changed, "everything")) report[outcome]++;
  return report;
}

/** For a library of which a part is missing. What its READMEs say still counts, but not the files that seem to be gone. */
export async function readUrgentNews(job: Job, { changed, missing }: Comparison, files: LibraryFile[]): Promise<void> {
  await readLeftReadmes(job, missing, files);
  const depleted = new Set(
    missing.filter(({ missingSince }) => missingSince === null).map(({ id }) => countryOfKey(id)),
  );
  const doubted = changed.map(({ folder, known }) => ({
    folder: depleted.has(countryOfKey(folder.key)) ? { ...folder, incomplete: true } : folder,
    known,
  }));
  await readChanged(job, doubted, "urgent news");
}

type Outcome = "arrived" | "changed" | "failed";

async function readChanged(
  job: Job,
  changed: Comparison["changed"],
  keep: "everything" | "urgent news",
): Promise<Outcome[]> {
  const advance = job.step("Read READMEs and programs", changed.length);
  const limit = pLimit(8);
  const outcomes: Outcome[] = [];
  for (const batch of batchesOf(changed, FOLDERS_A_TRANSACTION)) {
    const readings: ReadFolder[] = [];
    let outage: Unread | undefined;
    await limit.map(batch, async ({ folder, known }) => {
      if (outage) return;
      const reading = await readFolder(job, folder, known);
      outage ??= reading.outage;
      readings.push(reading);
      advance();
    });
    const news = readings
      .filter(({ filesToken, replaces }) => filesToken !== replaces)
      .filter(({ isUrgent, outage }) => isUrgent || (keep === "everything" && !outage))
      .sort((one, other) => byPath(one.folder, other.folder));
    if (news.length > 0) await job.change((change) => saveFolders(change, news));
    // What was read before the library became unreachable is saved first, since it may restrict a survey.
    if (outage) throw outage.error;
    outcomes.push(...readings.map(({ outcome }) => outcome));
  }
  return outcomes;
}

type ReadFolder = FolderReading & {
  outcome: Outcome;
  outage: Unread | undefined;
  /** What its READMEs say may restrict its survey. */
  isUrgent: boolean;
};

async function readFolder(job: Job, folder: VersionFolder, known: Known | undefined): Promise<ReadFolder> {
  const select = { path: true, readmes: true, readmeDigest: true };
  const stored = known && (await job.db.version.findUnique({ where: { id: known.id }, select }));
  const { evidence, program, unread } = await readEvidence(
    job.library,
    folder,
    stored ? { path: stored.path, readmes: storedReadmes.parse(stored.readmes) } : null,
  );
  const outage = unread.find(({ error }) => isOutage(error));
  for (const { path, error } of outage ? [] : unread)
    job.log("error", folder.name, `${path} could not be read. ${explain(error)}`);

  // After a failure the token matches no listing, so the folder is read again each time.
  const filesToken =
    unread.length > 0 ? `unfinished ${evidence.readmeDigest} ${filesTokenOf(folder)}` : filesTokenOf(folder);
  return {
    folder,
    evidence,
    program,
    filesToken,
    replaces: known?.filesToken ?? null,
    outcome: unread.length > 0 ? "failed" : known ? "changed" : "arrived",
    outage,
    isUrgent: stored ? stored.readmeDigest !== evidence.readmeDigest : evidence.readsConfidential,
  };
}

const ids = (versions: Known[]): string[] => versions.map(({ id }) => id);

async function noteMissing(job: Job, missing: Known[], files: LibraryFile[]): Promise<void> {
  const vanished = missing.filter((version) => version.missingSince === null);
  for (const { name } of vanished)
    job.log("warning", name, "Its folder is no longer in the library. No table was changed.");
  if (vanished.length > 0) await job.change((change) => saveMissing(change, ids(vanished)));
  await readLeftReadmes(job, missing, files);
}

/** A vanished version keeps its rows in the stacks, so a README that it left beside the raw data still counts. */
async function readLeftReadmes(job: Job, missing: Known[], files: LibraryFile[]): Promise<void> {
  const listed = missing.length > 0 ? files.filter(({ path }) => isReadme(path)) : [];
  const stored = await job.db.version.findMany({
    where: { id: { in: ids(missing) } },
    select: { id: true, path: true, readmes: true, readmeDigest: true },
  });
  for (const { id, path, readmes, readmeDigest } of stored) {
    const known = storedReadmes.parse(readmes);
    const master = `${path.replace(/_V\d+(-[A-Z]{2})?_A(_GLD)?$/i, "")}/`.toUpperCase();
    const isInMaster = (file: LibraryFile): boolean =>
      file.path.toUpperCase().startsWith(master) && !/^work\//i.test(file.path.slice(master.length));
    const left = listed.filter((file) => isInMaster(file) || known.some((readme) => readme.path === file.path));
    const { evidence } = await readReadmes(job.library, left, known, () => true);
    if (evidence.readmeDigest !== readmeDigest)
      await job.change((change) => saveReadmes(change, id, evidence, readmeDigest));
  }
}
