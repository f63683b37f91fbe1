import { makePlainChange, type Change } from "@/lib/core/db/change";
import type { Db, Tx } from "@/lib/core/db/client";
import { jobRequest, type JobRequest } from "@/lib/core/runs/queue";
import type { Destination } from "@/lib/core/settings/destination";
import { stacks } from "@/lib/core/surveys/stacks";
import type { Job } from "@/lib/features/job";
import { BRIEF } from "@/lib/features/publishing/publication";
import { requestPublishing } from "./save-attempt";

const PAUSE_MS = 5 * 60_000;

/** For the daily job: failed withdrawals, and whatever a full disk stopped. A person has already asked for each. */
export async function resumePublications(change: Change, to: Destination): Promise<void> {
  const { tx, now } = change;
  for (const { errorCode, ...request } of await lastFailures(tx, ["draft", "release", "publish", "withdraw"], now)) {
    if (request.job === "withdraw") change.request(request);
    if (errorCode !== "DISK_FULL") continue;

    const { job, subject } = request;
    const stopped = await tx.publication.findMany({
      where: {
        ...(job === "release" ? { release: { stack: subject } } : { subject }),
        ...(job === "publish" ? { status: "FAILED", signedBy: { not: null } } : { status: "DRAFT" }),
        destination: to.id,
        open: true,
        problem: { not: null },
      },
      select: BRIEF,
    });
    if (job === "publish") await requestPublishing(change, stopped, to);
    else if (stopped.length > 0) change.request(request);
  }
}

/** What should not be in the catalog, or on its way there, does not wait for a person or for the next day. */
export async function retryWithdrawals(db: Db, now: Date): Promise<void> {
  const failures = await lastFailures(db, ["withdraw"], new Date(now.getTime() - PAUSE_MS));
  if (failures.length === 0) return;
  await makePlainChange(db, { name: "Unfinished withdrawal" }, async (change) => {
    for (const { subject } of failures) change.request({ job: "withdraw", subject });
  });
}

type Failure = JobRequest & { errorCode: string | null };

/** Each subject whose last run of one of these jobs had failed by then. */
async function lastFailures(tx: Tx, jobs: JobRequest["job"][], before: Date): Promise<Failure[]> {
  const failed = await tx.$queryRaw<{ job: string; subject: string; errorCode: string | null }[]>`
    SELECT job, subject, "errorCode" FROM (
      SELECT DISTINCT ON (job, subject) job, subject, status, "finishedAt", "errorCode" FROM "Run"
      WHERE job = ANY(${jobs}::text[]) ORDER BY job, subject, id DESC) latest
    WHERE status = 'FAILED' AND "finishedAt" <= ${before}`;
  return failed.map((run) => ({ ...jobRequest.parse(run), errorCode: run.errorCode }));
}

/** A release's draft can wait for the stacks to be up to date. */
export async function resumeReleases(job: Job): Promise<void> {
  const publication = { open: true, destination: job.catalog.destination.id };
  const waiting = await job.db.release.findMany({ where: { tableVersion: null, publication } });
  for (const subject of stacks.filter((stack) => waiting.some((release) => release.stack === stack)))
    await job.change(async (change) => change.request({ job: "release", subject }));
}
