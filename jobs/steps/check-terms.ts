import { settle } from "@/lib/commands/settle";
import { storedFiles, storedWarnings } from "@/lib/db/stored";
import { refusal } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import { surveyOfKey } from "@/lib/names/folder-name";
import { assertStillSigned } from "@/lib/publication/record-sending";
import { isPartlyUnreadable } from "@/lib/versions/read-evidence";
import type { Job } from "../job";
import { readLibrary, readmeUnreadable, readSurveyFolder } from "./read-library";

// Nothing goes out on yesterday's READMEs. Each of these throws unless they were read just now, and the sign-off stands.

export async function checkVersion(job: Job, publication: Publication): Promise<void> {
  await readSurveyFolder(job, publication.subject);
  await assertStillAllowed(job, publication, [surveyOfKey(publication.subject)]);
}

export async function checkRelease(job: Job, publication: Publication): Promise<void> {
  await readLibrary(job);
  const versions = await job.db.version.findMany({
    where: { survey: inRelease(publication) },
    select: { name: true, surveyId: true, warnings: true, missingSince: true },
  });
  await assertStillAllowed(
    job,
    publication,
    versions.map(({ surveyId }) => surveyId),
  );
  const unread = versions.find(
    (one) => !one.missingSince && storedWarnings.parse(one.warnings).some(isPartlyUnreadable),
  );
  if (unread) throw readmeUnreadable(unread.name);
  await assertNoRestrictedCopy(job, publication);
}

const inRelease = ({ id }: Publication) => ({ releaseEntries: { some: { releaseId: id } } });

/** The rules may be newer than the sign-off, as after an upgrade. */
async function assertStillAllowed(job: Job, publication: Publication, surveyIds: string[]): Promise<void> {
  await job.change((change) => settle(change, surveyIds));
  await assertStillSigned(job.db, publication);
}

/** Only ingestion can tell whether a restricted file of the same size is one of the release's own under a new name. */
async function assertNoRestrictedCopy({ db }: Job, publication: Publication): Promise<void> {
  const revisions = await db.revision.findMany({ where: inRelease(publication), select: { size: true } });
  const sizes = new Set(revisions.map(({ size }) => Number(size)));
  const waiting = await db.version.findMany({
    where: { standing: "waiting", isClosed: true },
    select: { name: true, files: true, dataPath: true },
  });
  const copy = waiting.find(({ files, dataPath }) =>
    storedFiles.parse(files).some(({ path, size }) => path === dataPath && sizes.has(size)),
  );
  if (!copy) return;
  throw refusal(
    "NOT_INGESTED",
    `${copy.name} is restricted and not yet ingested, and may have the same data as a survey of this release.`,
    "Run the daily job, then choose Retry.",
  );
}
