import type { Change } from "@/lib/core/db/change";
import { storedReadmes } from "@/lib/core/db/stored";
import type { SurveyIdentity } from "@/lib/core/names/folder-name";
import { slotIdOf } from "@/lib/core/names/slot-id";
import { isApproved } from "@/lib/core/surveys/survey-state";
import { savePrograms } from "@/lib/features/quality/stored-programs";
import { restrictionCause } from "@/lib/features/restriction/causes";
import { lastEntry } from "@/lib/features/restriction/read-log";
import { appendToLog, type Closing } from "@/lib/features/restriction/write-log";
import { byVersionId } from "@/lib/features/surveys/find-version";
import { loadSurveys, loadVersion, type LoadedVersion } from "@/lib/features/surveys/load-surveys";
import type { Prisma, Program } from "@/lib/generated/prisma/client";
import { describeWordingChange } from "./evidence/wording";
import type { VersionFolder } from "./folders/discover";
import type { SkippedFolder } from "./folders/find-candidates";
import type { Evidence, ReadmeEvidence } from "./read-evidence";

export type FolderReading = {
  folder: VersionFolder;
  evidence: Evidence;
  program: Program | null;
  filesToken: string;
  /** The stored `filesToken` that the folder was found to differ from; null for a new version. */
  replaces: string | null;
};

/** Stores new and changed folders. A README that restricts its survey does so in this same transaction. */
export async function saveFolders(change: Change, readings: readonly FolderReading[]): Promise<void> {
  const { tx, now } = change;
  const surveyIds = readings.map(({ folder }) => folder.identity.tableName);
  await addSurveys(
    change,
    readings.map(({ folder }) => folder.identity),
  );
  const known = byVersionId(await loadSurveys(tx, { id: { in: surveyIds } }));

  const arrivals: Prisma.VersionCreateManyInput[] = [];
  const restrictions: Closing[] = [];
  for (const { folder, evidence, program, filesToken, replaces } of readings) {
    const before = known.get(folder.key)?.version ?? null;
    // Another job has read the folder meanwhile, and its reading may be the later one.
    if ((before?.row.filesToken ?? null) !== replaces) continue;

    const { name, identity } = folder;
    const about = { subject: name, surveyId: identity.tableName };
    restrictions.push(...(await judgeReadmes(change, identity.tableName, before, { name, ...evidence })));
    const data = { ...columnsOf(folder, before, now), ...evidence, programDigest: program?.digest ?? "", filesToken };
    if (before) {
      await tx.version.update({ where: { id: before.id }, data, select: { id: true } });
      if (before.missing !== (data.missingSince !== null)) change.audit(presenceEvent(about, before.missing));
    } else {
      const { tableName: surveyId, master, adaptation } = identity;
      arrivals.push({ ...data, id: folder.key, surveyId, master, adaptation, discoveredAt: now });
      change.audit({
        ...about,
        type: "version.discovered",
        summary: `discovered ${name}`,
        details: { path: folder.path },
      });
    }
  }

  await savePrograms(
    tx,
    readings.flatMap(({ program }) => program ?? []),
  );
  await addVersions(change, arrivals);
  await appendToLog(change, restrictions);
  change.touch(surveyIds);
}

/** For a version whose own folder is gone. `replaces` is the stored digest that its READMEs were found to differ from. */
export async function saveReadmes(
  change: Change,
  id: string,
  evidence: ReadmeEvidence,
  replaces: string,
): Promise<void> {
  const of = await loadVersion(change.tx, { id, readmeDigest: replaces });
  if (!of) return;
  await appendToLog(change, await judgeReadmes(change, of.survey.id, of.version, { ...of.version, ...evidence }));
  // The token matches no listing, so the folder is read again when it is back.
  await change.tx.version.updateMany({ where: { id }, data: { ...evidence, filesToken: "unfinished" } });
  change.touch([of.survey.id]);
}

/** The restriction, if any, that a new reading of a version's READMEs causes. Call it before storing that reading. */
async function judgeReadmes(
  change: Change,
  surveyId: string,
  before: LoadedVersion | null,
  now: ReadmeEvidence & { name: string },
): Promise<Closing[]> {
  const isAsBefore = before?.readmeDigest === now.readmeDigest && before.parsed === now.parsed;
  const wordingChange = before && !isAsBefore ? await noteReadmeChange(change, before, now) : null;
  const cause = restrictionCause({ type: "readmes-read", before, now, wordingChange });
  const country = surveyId.slice(0, 3).toUpperCase();
  return cause ? [{ kind: "restriction", country, series: null, surveyId, cause }] : [];
}

/** Says how the wording changed, if it did, and keeps what was approved for a person to compare. */
async function noteReadmeChange(change: Change, before: LoadedVersion, now: ReadmeEvidence): Promise<string | null> {
  const { id, name, row, readmeDigest } = before;
  const stored = await change.tx.version.findUniqueOrThrow({ where: { id }, select: { readmes: true } });
  const earlier = storedReadmes.parse(stored.readmes);
  const wordingChange = readmeDigest === now.readmeDigest ? null : describeWordingChange(earlier, now.readmes);
  if (wordingChange && !before.hasNewWording && before.revisions.some(isApproved))
    await change.tx.version.updateMany({ where: { id }, data: { hasNewWording: true, approvedReadmes: earlier } });

  change.audit({
    type: "version.evidence-changed",
    subject: name,
    surveyId: row.surveyId,
    summary: `found that the READMEs of ${name} changed, and now say ${now.parsed ?? "no classification"}`,
    reason: wordingChange,
    details: { before: readmeDigest, after: now.readmeDigest },
  });
  return wordingChange;
}

function columnsOf(folder: VersionFolder, before: LoadedVersion | null, now: Date) {
  const dataToken = folder.dataFile?.token ?? null;
  const vanished = dataToken === null && before?.current != null;
  return {
    name: folder.name,
    path: folder.path,
    files: folder.files,
    programPath: folder.program?.path ?? null,
    dataPath: folder.dataFile?.path ?? null,
    dataToken,
    // An error is about one state of the file.
    error: dataToken === before?.row.dataToken ? before.error : null,
    missingSince: vanished ? (before.row.missingSince ?? now) : null,
    dismissedBy: vanished ? before.row.dismissedBy : null,
  };
}

const presenceEvent = (about: { subject: string; surveyId: string }, isBack: boolean) =>
  isBack
    ? { ...about, type: "version.reappeared" as const, summary: `found ${about.subject} in the library again` }
    : {
        ...about,
        type: "version.missing" as const,
        summary: `could not find the data of ${about.subject}, and changed no table`,
      };

export async function addSurveys({ tx }: Change, identities: readonly SurveyIdentity[]): Promise<void> {
  await tx.slot.createMany({
    data: identities.map(({ country, year, quarter }) => ({
      id: slotIdOf({ country, year, quarter }),
      country,
      year,
      quarter,
      seen: [],
      marks: [],
    })),
    skipDuplicates: true,
  });
  await tx.survey.createMany({
    data: identities.map(({ tableName, survey, country, year, yearEnd, quarter, panel }) => ({
      id: tableName,
      name: survey,
      slotId: slotIdOf({ country, year, quarter }),
      country,
      year,
      yearEnd,
      quarter,
      panel,
    })),
    skipDuplicates: true,
  });
}

export async function addVersions({ tx }: Change, arrivals: Prisma.VersionCreateManyInput[]): Promise<void> {
  const arrivedAfter = await lastEntry(tx);
  await tx.version.createMany({ data: arrivals.map((arrival) => ({ ...arrival, arrivedAfter })) });
}

/** Absence deletes nothing: the version keeps its evidence, its approval and its place in the stacks. */
export async function saveMissing(change: Change, ids: string[]): Promise<void> {
  const where = { id: { in: ids }, missingSince: null };
  const missing = await change.tx.version.findMany({ where, select: { name: true, surveyId: true } });
  // Without its token, the folder is read again when it comes back.
  await change.tx.version.updateMany({ where, data: { missingSince: change.now, filesToken: "" } });
  for (const { name, surveyId } of missing) change.audit(presenceEvent({ subject: name, surveyId }, false));
}

export async function saveSkippedFolders({ tx, now }: Change, skipped: readonly SkippedFolder[]): Promise<void> {
  const current = new Map(skipped.map((folder) => [folder.path, folder]));
  const gone: string[] = [];
  for (const { path, code, reason } of await tx.strayFolder.findMany()) {
    const folder = current.get(path);
    // A dismissal holds for as long as the folder has the same kind of problem, however that is worded.
    if (folder?.code !== code) gone.push(path);
    else if (folder.reason !== reason)
      await tx.strayFolder.update({ where: { path }, data: { reason: folder.reason } });
  }
  await tx.strayFolder.deleteMany({ where: { path: { in: gone } } });
  await tx.strayFolder.createMany({
    data: skipped.map(({ path, code, reason }) => ({ path, code, reason, since: now })),
    skipDuplicates: true,
  });
}
