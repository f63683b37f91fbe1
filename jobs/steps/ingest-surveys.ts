import { availableParallelism } from "node:os";
import { posix } from "node:path";
import pLimit from "p-limit";
import { recordFits, recordIngestions, type Ingestion } from "@/lib/commands/record-ingestion";
import { loadSurveys, type LoadedSurvey, type LoadedVersion } from "@/lib/db/load-surveys";
import { storedFiles } from "@/lib/db/stored";
import { dictionaryDigest } from "@/lib/dictionary/dictionary";
import { CuratorError, explain, hasErrorCode, isTransient } from "@/lib/errors/curator-error";
import type { StackFit } from "@/lib/lake/lake";
import { hashFile } from "@/lib/library/hash-file";
import { identityOf, pinOf, revisionIdOf } from "@/lib/rules/revision-identity";
import { counted } from "@/lib/text/format";
import type { LibraryFile } from "@/lib/text/library-file";
import type { Job } from "../job";

export type IngestionReport = { ingested: number; failed: number };

const isDue = ({ row, missing }: LoadedVersion): boolean =>
  !missing && row.dataToken !== null && (row.dataToken !== row.readToken || row.redo);

/** Brings every survey table up to the library. Tables go in parallel, and a table's versions one by one. */
export async function ingestSurveys(job: Job): Promise<IngestionReport> {
  const surveys = await loadSurveys(job.db);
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

  async function ingestSurvey(survey: LoadedSurvey): Promise<void> {
    const ingestions: Ingestion[] = [];
    // Oldest first, so that on a first load the head is right with no further commit.
    for (const version of survey.versions.filter(isDue).reverse()) {
      const ingestion = await ingestVersion(job, survey, version);
      if (ingestion.outcome === "failed") fail(version.name, ingestion.error);
      if ("loaded" in ingestion) {
        job.log("info", version.name, `Ingested ${counted(ingestion.loaded.rows, "row")}.`);
        report.ingested++;
      }
      ingestions.push(ingestion);
      advance();
    }
    if (ingestions.length > 0) await job.change((change) => recordIngestions(change, survey.id, ingestions));

    try {
      await restoreHead(job, survey, ingestions);
      await measureAgain(job, survey);
    } catch (error) {
      if (hasErrorCode(error, "LEASE_LOST")) throw error;
      fail(survey.id, explain(error));
    }
  }

  // One more than the threads, so that they stay busy while files are hashed and results recorded.
  const limit = pLimit(Math.min(availableParallelism(), 8) + 1);
  // The lease must outlast every write, so a failure waits for the tables in hand and starts no more.
  const errors: unknown[] = [];
  await limit.map(surveys, async (survey) => {
    if (errors.length === 0) await ingestSurvey(survey).catch((error: unknown) => errors.push(error));
  });
  if (errors.length > 0) throw errors[0];
  return report;
}

async function ingestVersion(job: Job, survey: LoadedSurvey, version: LoadedVersion): Promise<Ingestion> {
  const file = await dataFileOf(job, version);
  const read = { version, token: file.token };
  const displayName = posix.basename(file.path);
  try {
    return await job.library.lend(file, async (copy): Promise<Ingestion> => {
      const sha256 = await hashFile(copy.path);
      const source = {
        localPath: copy.path,
        displayName,
        beforeCommit: () => copy.assertUnchanged().then(job.assertLease),
      };
      const sameBytes = version.revisions.filter((revision) => revision.sha256 === sha256);
      const known = sameBytes.at(-1);
      if (known && !version.row.redo) return { ...read, outcome: "known", revisionId: known.id };

      if (known) {
        const { versions } = await job.lake.describeTable(survey.id);
        const intact = versions.some(
          (held) => held.version === known.tableVersion && held.label === known.id && held.filesPresent,
        );
        const loaded = await job.lake.loadRevision(identityOf(survey, known.id), source, { redo: true });
        // Putting back lost files keeps the approval. A different result is a new revision, which needs its own.
        if (!intact || loaded.tableVersion === known.tableVersion)
          return { ...read, outcome: "redone", revisionId: known.id, loaded };
      }

      const revisionId = revisionIdOf(version.name, sha256, sameBytes.length);
      const loaded = await job.lake.loadRevision(identityOf(survey, revisionId), source);
      return { ...read, outcome: "loaded", revisionId, sha256, size: file.size, loaded };
    });
  } catch (error) {
    if (hasErrorCode(error, "LEASE_LOST")) throw error;
    const unforeseen = `${displayName} could not be ingested: ${explain(error)}. The next daily job tries it again.`;
    return {
      ...read,
      outcome: "failed",
      error: error instanceof CuratorError ? explain(error) : unforeseen,
      transient: isTransient(error),
    };
  }
}

async function dataFileOf({ db }: Job, { id, row }: LoadedVersion): Promise<LibraryFile> {
  const { files } = await db.version.findUniqueOrThrow({ where: { id }, select: { files: true } });
  const path = row.dataPath ?? "";
  // If the folder has been read again since, lending the file as we knew it fails, which is right.
  return (
    storedFiles.parse(files).find((file) => file.path === path) ?? {
      id: path,
      path,
      size: 0,
      token: row.dataToken ?? "",
    }
  );
}

/** The head is always the highest ingested version. Checked on every run, since a kill can leave it elsewhere. */
async function restoreHead(job: Job, survey: LoadedSurvey, ingestions: readonly Ingestion[]): Promise<void> {
  const pins = survey.versions.flatMap((version) => {
    const ingestion = ingestions.find((one) => one.version.id === version.id);
    if (ingestion && "loaded" in ingestion) {
      return { ...identityOf(survey, ingestion.revisionId), tableVersion: ingestion.loaded.tableVersion };
    }
    const id = ingestion?.outcome === "known" ? ingestion.revisionId : version.current?.id;
    return version.revisions.filter((revision) => revision.id === id).map((revision) => pinOf(survey, revision));
  });
  if (pins[0]) await job.lake.restoreHead(pins[0]);
}

async function measureAgain(job: Job, survey: LoadedSurvey): Promise<void> {
  const fits = new Map<string, StackFit>();
  for (const revision of survey.versions.flatMap((version) => version.revisions)) {
    if (revision.dictionaryDigest !== dictionaryDigest)
      fits.set(revision.id, await job.lake.measureFit(pinOf(survey, revision)));
  }
  if (fits.size > 0) await job.change((change) => recordFits(change, survey.id, fits));
}
