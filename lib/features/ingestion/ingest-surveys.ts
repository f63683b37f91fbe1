import pLimit from "p-limit";
import type { StackFit } from "@/lib/adapters/lake/lake";
import { explain, hasErrorCode, isDiskFull } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { threadsThatFit } from "@/lib/base/threads";
import { dictionaryDigest } from "@/lib/core/dictionary/dictionary";
import { identityOf, pinOf } from "@/lib/core/surveys/revision-identity";
import type { Job } from "@/lib/features/job";
import { loadSurveys, type LoadedSurvey, type LoadedVersion } from "@/lib/features/surveys/load-surveys";
import { ingestVersion, stataFileOf } from "./ingest-version";
import { saveFits, saveIngestions, type Ingestion } from "./save-ingestion";
import { isBlamed, openSuspects } from "./suspect-files";

const SAVE_EVERY_MS = 1_000;

export type IngestionReport = { ingested: number; failed: number };

export function isDue(version: LoadedVersion): boolean {
  const { dataToken, readToken, redo } = version.row;
  return !version.missing && dataToken !== null && (dataToken !== readToken || redo !== null || isBlamed(version));
}

/** Makes the survey tables match the library. Tables go in parallel, and a table's versions one by one. */
export async function ingestSurveys(job: Job, where: { country?: string } = {}): Promise<IngestionReport> {
  const surveys = await loadSurveys(job.db, where);
  const versions = surveys.flatMap((survey) => survey.versions);
  const advance = job.step("Ingest data files", versions.filter(isDue).length);
  const report = { ingested: 0, failed: 0 };
  function fail(subject: string, message: string): void {
    job.log("error", subject, message);
    report.failed++;
  }

  for (const version of versions) {
    if (version.error !== null && !version.missing && !isDue(version)) fail(version.name, version.error);
  }

  // Small files come faster than transactions are worth. A kill loses nothing: the next run adopts the commits.
  const unsaved: Ingestion[] = [];
  let savedAt = Date.now();
  async function saveOutcomes(): Promise<void> {
    const batch = unsaved.splice(0);
    savedAt = Date.now();
    if (batch.length > 0) await job.change((change) => saveIngestions(change, batch));
  }

  const suspects = await openSuspects(job);
  async function ingestSurvey(survey: LoadedSurvey): Promise<void> {
    const ingestions: Ingestion[] = [];
    // Oldest first, so that on a first load the head is right with no further commit.
    for (const version of survey.versions.filter(isDue).reverse()) {
      const ingestion = await suspects.watch(version, () => ingestVersion(job, survey, version));
      if (ingestion.outcome === "failed") fail(version.name, ingestion.error);
      if (ingestion.profile === "failed") report.failed++;
      if ("loaded" in ingestion) {
        job.log("info", version.name, `Ingested ${counted(ingestion.loaded.rows, "row")}.`);
        report.ingested++;
      }
      ingestions.push(ingestion);
      unsaved.push(ingestion);
      // The next suspect may kill the worker too, and a run that has nothing to show for its crashes is given up.
      if (suspects.has(version)) await saveOutcomes();
      advance();
    }
    if (Date.now() - savedAt > SAVE_EVERY_MS) await saveOutcomes();

    try {
      await restoreHead(job, survey, ingestions);
      await measureAgain(job, survey, ingestions);
    } catch (error) {
      if (hasErrorCode(error, "LEASE_LOST") || isDiskFull(error)) throw error;
      fail(survey.id, explain(error));
    }
  }

  const suspected = surveys.filter((survey) => survey.versions.some(suspects.has));
  for (const survey of suspected) await ingestSurvey(survey);

  // Each thread has a next file waiting, so that it stays busy while results are committed and saved.
  // A library that has to download its files copies them one at a time, whatever is asked here.
  const limit = pLimit(2 * threadsThatFit());
  // The lease must outlast every write, so a failure waits for the tables being written and starts no more.
  const errors: unknown[] = [];
  await limit.map(surveys, async (survey) => {
    if (errors.length === 0 && !suspected.includes(survey))
      await ingestSurvey(survey).catch((error: unknown) => errors.push(error));
  });
  // Even when the library has gone away, so that the next attempt does not fetch these files again.
  await saveOutcomes();
  if (errors.length > 0) throw errors[0];
  await suspects.forget(versions);
  return report;
}

/** The head is always the highest ingested version. Checked on every run, since a kill can leave it elsewhere. */
async function restoreHead(job: Job, survey: LoadedSurvey, ingestions: readonly Ingestion[]): Promise<void> {
  const pins = survey.versions.flatMap((version) => {
    const ingestion = ingestions.find((one) => one.version.id === version.id);
    if (ingestion && "loaded" in ingestion) {
      return { ...identityOf(survey, ingestion.revisionId), tableVersion: ingestion.loaded.tableVersion };
    }
    const id = ingestion?.outcome === "known" ? ingestion.revisionId : version.current?.id;
    return version.revisions
      .filter((revision) => revision.id === id && !revision.isLost)
      .map((revision) => pinOf(survey, revision));
  });
  if (pins[0]) await job.lake.restoreHead(pins[0]);
}

/** After a change of dictionary. Whatever was just converted has been measured already. */
async function measureAgain(job: Job, survey: LoadedSurvey, ingestions: readonly Ingestion[]): Promise<void> {
  const converted = ingestions.flatMap((one) => ("loaded" in one ? one.revisionId : []));
  const fits = new Map<string, StackFit>();
  for (const version of survey.versions) {
    for (const revision of version.revisions) {
      if (revision.isLost || revision.dictionaryDigest === dictionaryDigest || converted.includes(revision.id))
        continue;
      const withFile = stataFileOf(job, version, revision.sha256);
      fits.set(revision.id, await job.lake.measureFit(pinOf(survey, revision), withFile));
    }
  }
  if (fits.size > 0) await job.change((change) => saveFits(change, survey.id, fits));
}
