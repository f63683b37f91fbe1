import { posix } from "node:path";
import { refusal, type CuratorError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { LIBRARY_UNREACHABLE, type LibraryFile } from "@/lib/core/library-file";
import type { Job } from "@/lib/features/job";

import { discover } from "./folders/discover";
import { compareFolders, knownVersions, readFolders, readUrgentNews, type FolderReport } from "./read-folders";
import { saveSkippedFolders } from "./save-discovery";

/** More than this at once means a half-mounted drive or an unfinished copy, and not somebody removing old folders. */
const MOST_THAT_VANISH = 20;

export type LibraryReport = FolderReport & { skipped: number; files: LibraryFile[] };

/** Discovery and evidence for the whole library. */
export async function readLibrary(job: Job, mostThatVanish = MOST_THAT_VANISH): Promise<LibraryReport> {
  job.step("List the library");
  const known = await knownVersions(job);
  const listing = await job.library.list();
  if (listing.files.length === 0 && known.length > 0) {
    // A drive that is not mounted looks like this, and 2,000 inbox items would hide that.
    throw refusal(
      LIBRARY_UNREACHABLE,
      `The library is empty, but had ${counted(known.length, "version")}. Nothing was changed.`,
      "Check that it is connected, then run the daily job again.",
    );
  }

  const { versions, skipped } = discover(listing, new Map(known.map(({ id, path }) => [id, path])));
  const comparison = compareFolders(versions, known);
  // A version has no token when someone has asked for it to be read again.
  const vanished = comparison.missing.filter(
    ({ filesToken, missingSince }) => filesToken !== "" && missingSince === null,
  );
  if (vanished.length > mostThatVanish) {
    await readUrgentNews(job, comparison, listing.files);
    throw refusal(
      LIBRARY_UNREACHABLE,
      `Part of the library is missing: ${counted(vanished.length, "version")} disappeared at the same time, such as ${vanished[0]?.path}. None was marked as missing.`,
      'Check that all of it is connected, then run the daily job again. If they were removed on purpose, run "gld-curator sync --redo evidence".',
    );
  }

  for (const { path, reason } of skipped) job.log("warning", path, reason);
  await job.change((change) => saveSkippedFolders(change, skipped));
  const report = await readFolders(job, comparison, listing.files);
  return { ...report, skipped: skipped.length, files: listing.files };
}

export const readmeUnreadable = (name: string): CuratorError =>
  refusal(
    "README_UNREADABLE",
    `A README or program of ${name} could not be read, so its terms may have changed.`,
    "The run's events name the file. Try again once it can be read.",
  );

/** Reads only a version and those of its survey beside it, so that nothing is drafted or sent on yesterday's README. */
export async function readSurveyFolder(job: Job, versionId: string): Promise<void> {
  job.step("Check the library");
  const { path, surveyId } = await job.db.version.findUniqueOrThrow({
    where: { id: versionId },
    select: { path: true, surveyId: true },
  });
  const parent = posix.dirname(path);
  const known = await knownVersions(job, surveyId);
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
    ({ key, path, identity }) => identity.tableName === surveyId && (paths.get(key) ?? path) === path,
  );
  const siblings = known.filter((version) => posix.dirname(version.path) === parent);
  const { failed } = await readFolders(job, compareFolders(versions, siblings), listing.files);
  const isPartlyRead = failed > 0 || versions.some(({ incomplete }) => incomplete);
  if (isPartlyRead) throw readmeUnreadable(surveyId);
}
