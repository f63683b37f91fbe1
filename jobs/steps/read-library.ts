import { posix } from "node:path";
import pLimit from "p-limit";
import {
  recordFolders,
  recordMissing,
  recordReadmes,
  recordStrays,
  type FolderReading,
} from "@/lib/commands/record-discovery";
import { storedReadmes } from "@/lib/db/stored";
import { explain, hasErrorCode, refusal } from "@/lib/errors/curator-error";
import { LIBRARY_UNREACHABLE } from "@/lib/library/library";
import { discover, type VersionFolder } from "@/lib/names/discover";
import { byPath } from "@/lib/names/folder-tree";
import { counted } from "@/lib/text/format";
import type { LibraryFile } from "@/lib/terms/library-file";
import { filesTokenOf, readEvidence, readReadmes, type Unread } from "@/lib/versions/read-evidence";
import type { Job } from "../job";
import { readLibraryWorkbook } from "./read-library-workbook";

const FOLDERS_A_TRANSACTION = 200;

type Known = { id: string; name: string; path: string; filesToken: string; missingSince: Date | null };
const KNOWN = { id: true, name: true, path: true, filesToken: true, missingSince: true } as const;

export type LibraryReport = {
  versions: number;
  arrived: number;
  changed: number;
  missing: number;
  strays: number;
  failed: number;
};

/** Discovery and evidence for the whole library. */
export async function readLibrary(job: Job): Promise<LibraryReport> {
  job.step("List the library");
  const known = await job.db.version.findMany({ select: KNOWN });
  const listing = await job.library.list();
  if (listing.files.length === 0 && known.length > 0) {
    // A drive that is not mounted looks like this, and 2,000 inbox items would hide that.
    throw refusal(
      LIBRARY_UNREACHABLE,
      `The library is empty, but had ${counted(known.length, "version")}. Nothing was changed.`,
      "Check that it is connected, then run the daily job again.",
    );
  }

  const { versions, strays } = discover(listing, new Map(known.map(({ id, path }) => [id, path])));
  for (const { path, reason } of strays) job.log("warning", path, reason);
  await job.change((change) => recordStrays(change, strays));
  const report = await readFolders(job, versions, known, listing.files);
  await readLibraryWorkbook(job, listing.files);
  return { ...report, strays: strays.length };
}

/** The same for the folder that holds one version, so that nothing is drafted or sent on yesterday's README. */
export async function readSurveyFolder(job: Job, versionId: string): Promise<void> {
  job.step("Check the library");
  const { path } = await job.db.version.findUniqueOrThrow({ where: { id: versionId }, select: { path: true } });
  const parent = posix.dirname(path);
  const known = await job.db.version.findMany({ select: KNOWN });
  const listing = await job.library.list(parent === "." ? "" : parent);

  if (listing.files.length === 0) {
    throw refusal(
      LIBRARY_UNREACHABLE,
      `The library has nothing under ${parent}. Nothing was changed.`,
      "Check that it is connected. If the folder was renamed or moved, run the daily job. Then try again.",
    );
  }

  const paths = new Map(known.map((version) => [version.id, version.path]));
  // Seeing only part of the library, we cannot tell which of two folders with one name should be taken.
  const versions = discover(listing, paths).versions.filter(
    (folder) => (paths.get(folder.key) ?? folder.path) === folder.path,
  );
  const { failed } = await readFolders(
    job,
    versions,
    known.filter((version) => posix.dirname(version.path) === parent),
    listing.files,
  );
  if (failed > 0)
    throw refusal(
      "README_UNREADABLE",
      "A README or program of this survey could not be read.",
      "The run's events name it.",
    );
}

async function readFolders(
  job: Job,
  folders: VersionFolder[],
  known: Known[],
  files: LibraryFile[],
): Promise<Omit<LibraryReport, "strays">> {
  const byId = new Map(known.map((version) => [version.id, version]));
  function isAsKnown(folder: VersionFolder): boolean {
    const version = byId.get(folder.key);
    return version?.path === folder.path && version.filesToken === filesTokenOf(folder);
  }

  // A folder emptied of all its files is on its way out, which is not the same as losing its README.
  const present = folders.filter((folder) => folder.files.length > 0 || !byId.has(folder.key) || isAsKnown(folder));
  const presentIds = new Set(present.map((folder) => folder.key));
  const missing = known.filter((version) => !presentIds.has(version.id));
  if (missing.length > 0) await noteMissing(job, missing, files);

  const changed = present.filter((folder) => !isAsKnown(folder));
  const advance = job.step("Read READMEs and programs", changed.length);
  const limit = pLimit(8);
  const report = { versions: present.length, arrived: 0, changed: 0, missing: missing.length, failed: 0 };
  for (let start = 0; start < changed.length; start += FOLDERS_A_TRANSACTION) {
    const batch = changed.slice(start, start + FOLDERS_A_TRANSACTION);
    const readings: ReadFolder[] = [];
    let outage: Unread | undefined;
    await limit.map(batch, async (folder) => {
      if (outage) return;
      const reading = await readFolder(job, folder, byId.get(folder.key));
      outage ??= reading.unread.find(({ error }) => hasErrorCode(error, LIBRARY_UNREACHABLE));
      readings.push(reading);
      advance();
    });
    readings.sort((one, other) => byPath(one.folder, other.folder));
    const news = readings.filter(({ filesToken, replaces }) => filesToken !== replaces);
    if (news.length > 0) await job.change((change) => recordFolders(change, news));
    // What was read before the library went away is on record first, since it may restrict a survey.
    if (outage) throw outage.error;
    for (const { unread, replaces } of readings)
      report[unread.length > 0 ? "failed" : replaces === null ? "arrived" : "changed"]++;
  }
  return report;
}

type ReadFolder = FolderReading & { unread: Unread[] };

async function readFolder(job: Job, folder: VersionFolder, known: Known | undefined): Promise<ReadFolder> {
  const stored =
    known && (await job.db.version.findUnique({ where: { id: known.id }, select: { path: true, readmes: true } }));
  const { evidence, unread } = await readEvidence(
    job.library,
    folder,
    stored ? { path: stored.path, readmes: storedReadmes.parse(stored.readmes) } : null,
  );
  for (const { path, error } of unread) job.log("error", folder.name, `${path} could not be read. ${explain(error)}`);

  // After a failure the token matches no listing, so the folder is read again each time.
  const filesToken =
    unread.length > 0 ? `unfinished ${evidence.readmeDigest} ${filesTokenOf(folder)}` : filesTokenOf(folder);
  return { folder, evidence, filesToken, replaces: known?.filesToken ?? null, unread };
}

/** A vanished version keeps its rows in the stacks, so a README that it left beside the raw data still counts. */
async function noteMissing(job: Job, missing: Known[], files: LibraryFile[]): Promise<void> {
  const vanished = missing.filter((version) => version.missingSince === null);
  for (const { name } of vanished)
    job.log("warning", name, "Its folder is no longer in the library. No table was changed.");
  const ids = (versions: Known[]): string[] => versions.map(({ id }) => id);
  if (vanished.length > 0) await job.change((change) => recordMissing(change, ids(vanished)));

  const listed = new Map(files.map((file) => [file.path, file]));
  const stored = await job.db.version.findMany({
    where: { id: { in: ids(missing) } },
    select: { id: true, readmes: true, readmeDigest: true },
  });
  for (const { id, readmes, readmeDigest } of stored) {
    const known = storedReadmes.parse(readmes);
    const { evidence } = await readReadmes(
      job.library,
      known.flatMap(({ path }) => listed.get(path) ?? []),
      known,
      () => true,
    );
    if (evidence.readmeDigest !== readmeDigest) await job.change((change) => recordReadmes(change, id, evidence));
  }
}
