import { DISK_IS_FULL } from "@/lib/base/errors";
import { makePlainChange, type Change } from "@/lib/core/db/change";
import type { Db, Tx } from "@/lib/core/db/client";
import type { Destination } from "@/lib/core/settings/destination";
import { stacks } from "@/lib/core/surveys/stacks";
import { BRIEF } from "@/lib/features/publishing/publication";
import { requestPublishing } from "./save-attempt";

const PAUSE_MS = 5 * 60_000;

/** For the daily job. Nothing was wrong with these, and a person has already asked for each. */
export async function resumePublications(change: Change, to: Destination): Promise<void> {
  for (const subject of await failedWithdrawals(change.tx, change.now)) change.request({ job: "withdraw", subject });

  const stopped = await change.tx.publication.findMany({
    where: { destination: to.id, open: true, problem: { startsWith: DISK_IS_FULL } },
    select: { ...BRIEF, release: { select: { stack: true } } },
  });
  const signed = stopped.filter(({ signedBy }) => signedBy);
  await requestPublishing(change, signed, to);
  for (const { subject, release } of stopped.filter(({ signedBy }) => !signedBy)) {
    const stack = stacks.find((stack) => stack === release?.stack);
    change.request(stack ? { job: "release", subject: stack } : { job: "draft", subject });
  }
}

/** What should not be in the catalog, or on its way there, does not wait for a person or for the next day. */
export async function retryWithdrawals(db: Db, now: Date): Promise<void> {
  const subjects = await failedWithdrawals(db, new Date(now.getTime() - PAUSE_MS));
  if (subjects.length === 0) return;
  await makePlainChange(db, { name: "Unfinished withdrawal" }, async (change) => {
    for (const subject of subjects) change.request({ job: "withdraw", subject });
  });
}

async function failedWithdrawals(tx: Tx, before: Date): Promise<string[]> {
  const failed = await tx.$queryRaw<{ subject: string }[]>`
    SELECT subject FROM (SELECT DISTINCT ON (subject) * FROM "Run" WHERE job = 'withdraw' ORDER BY subject, id DESC) latest
    WHERE status = 'FAILED' AND "finishedAt" <= ${before}`;
  return failed.map(({ subject }) => subject);
}
