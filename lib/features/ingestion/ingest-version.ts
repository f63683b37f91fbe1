import { posix } from "node:path";
import type { WithStataFile } from "@/lib/adapters/lake/lake";
import type { LocalCopy } from "@/lib/adapters/library/library";
import { sha256OfFile } from "@/lib/base/disk";
import { CuratorError, explain, hasErrorCode, isTransient } from "@/lib/base/errors";
import { storedFiles } from "@/lib/core/db/stored";
import { fileChanging, isOutage, type LibraryFile } from "@/lib/core/library-file";
import type { Profile } from "@/lib/core/surveys/profile";
import { identityOf, revisionIdOf } from "@/lib/core/surveys/revision-identity";
import type { Job } from "@/lib/features/job";
import type { LoadedSurvey, LoadedVersion } from "@/lib/features/surveys/load-surveys";
import type { Ingestion } from "./save-ingestion";

type Borrowed = { job: Job; survey: LoadedSurvey; version: LoadedVersion; file: LibraryFile; copy: LocalCopy };

/** Reads one data file into its survey table and profiles it. Whatever is wrong with the file fails it alone. */
export async function ingestVersion(job: Job, survey: LoadedSurvey, version: LoadedVersion): Promise<Ingestion> {
  const file = await dataFileOf(job, version);
  const path = file?.path ?? version.row.dataPath ?? "";
  try {
    if (!file) throw fileChanging(path);
    return await job.library.withLocalCopy(file, async (copy) => {
      const borrowed = { job, survey, version, file, copy };
      const ingestion = await load(borrowed);
      const isProfiled = ingestion.outcome === "known" && version.row.redo === null;
      return isProfiled ? ingestion : { ...ingestion, profile: await profile(borrowed) };
    });
  } catch (error) {
    if (hasErrorCode(error, "LEASE_LOST") || isOutage(error)) throw error;
    const unforeseen = `${posix.basename(path)} could not be ingested: ${explain(error)}. The next daily job tries again.`;
    const message = error instanceof CuratorError ? explain(error) : unforeseen;
    const token = file?.token ?? version.row.dataToken ?? "";
    return { version, token, outcome: "failed", error: message, transient: isTransient(error) };
  }
}

/** The library has a revision's file only until it is replaced. */
export const stataFileOf =
  (job: Job, version: LoadedVersion, sha256: string): WithStataFile =>
  async (read) => {
    const file = version.missing ? undefined : await dataFileOf(job, version);
    const wasRead =
      file &&
      (await job.library.withLocalCopy(file, async ({ path }) => {
        if ((await sha256OfFile(path)) !== sha256) return false;
        await read({ localPath: path, displayName: posix.basename(file.path) });
        return true;
      }));
    if (wasRead) return;
    const why = "The library no longer has the data file of one revision, and the lake cannot tell its value labels.";
    job.log("warning", version.name, `${why} Its labelled numbers are stacked as digits.`);
  };

/** Another job may have read the folder since this one began, and found the file replaced, moved or gone. */
async function dataFileOf({ db }: Job, { id }: LoadedVersion): Promise<LibraryFile | undefined> {
  const { files, dataPath } = await db.version.findUniqueOrThrow({
    where: { id },
    select: { files: true, dataPath: true },
  });
  return storedFiles.parse(files).find(({ path }) => path === dataPath);
}

async function load({ job, survey, version, file, copy }: Borrowed): Promise<Ingestion> {
  const read = { version, token: file.token };
  const source = {
    localPath: copy.path,
    displayName: posix.basename(file.path),
    beforeCommit: () => copy.assertUnchanged().then(job.assertLease),
  };
  const sha256 = await sha256OfFile(copy.path);
  const sameBytes = version.revisions.filter((revision) => revision.sha256 === sha256);
  const known = sameBytes.at(-1);
  if (known && !known.isLost && version.row.redo !== "ingest")
    return { ...read, outcome: "known", revisionId: known.id };

  if (known) {
    const { versions } = await job.lake.describeTable(survey.id);
    const pinned = versions.find((held) => held.version === known.tableVersion);
    const loaded = await job.lake.loadRevision(identityOf(survey, known.id), source, { redo: true });
    // Putting back lost files keeps the approval. A different result is a new revision, which needs its own.
    const isRepair = pinned?.label !== known.id || !pinned.filesPresent;
    if (isRepair || loaded.tableVersion === known.tableVersion)
      return { ...read, outcome: "redone", revisionId: known.id, loaded };
  }

  const revisionId = revisionIdOf(version.name, sha256, sameBytes.length);
  const loaded = await job.lake.loadRevision(identityOf(survey, revisionId), source);
  return { ...read, outcome: "loaded", revisionId, sha256, size: file.size, loaded };
}

/** A profile only informs, so a version without one can still be reviewed; its pages say that it is not checked. */
async function profile({ job, survey, version, file, copy }: Borrowed): Promise<Profile | "failed"> {
  const { country, year, panel } = survey;
  const about = {
    fileName: posix.basename(file.path),
    country,
    year,
    panel,
    master: version.master,
    adaptation: version.adaptation,
  };
  try {
    return await job.profiler.profile(copy.path, about);
  } catch (error) {
    job.log("error", version.name, `It could not be profiled, and the next daily job tries again. ${explain(error)}`);
    return "failed";
  }
}
