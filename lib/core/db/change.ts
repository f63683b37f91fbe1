import { diskFull, isDiskFull } from "@/lib/base/errors";
import { keyOfRequest, requestRuns, type JobRequest } from "@/lib/core/runs/queue";
import type { AuditEntry } from "./audit";
import type { Db, Tx } from "./client";
import { insertRows } from "./insert-rows";

const CHANGE_LOCK = 4_715_002;

/** A person, or a job together with its run. */
export type Author = { name: string; runId?: number };

/** A change in the making. Its writes, audit events and jobs commit together or not at all. */
export type Change = {
  tx: Tx;
  by: string;
  now: Date;
  record(entry: AuditEntry): void;
  request(job: JobRequest): void;
};

export type Changed<Result> = { result: Result; runIds: number[] };

/**
 * Transactions take turns, on a PostgreSQL server as they do on PGlite, so a rule that was checked at the start of one
 * still holds at its end. Keep them free of file and network work.
 */
export async function inTurn<Result>(db: Db, work: (tx: Tx) => Promise<Result>): Promise<Result> {
  try {
    return await db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(${CHANGE_LOCK}::bigint)`;
      return work(tx);
    });
  } catch (error) {
    throw isDiskFull(error) ? diskFull("to the database", error) : error;
  }
}

export function makeChange<Result>(
  db: Db,
  author: Author,
  work: (change: Change) => Promise<Result>,
): Promise<Changed<Result>> {
  return inTurn(db, async (tx) => {
    const now = new Date();
    const entries: AuditEntry[] = [];
    const requests = new Map<string, JobRequest>();
    const result = await work({
      tx,
      now,
      by: author.name,
      record: (entry) => void entries.push(entry),
      request: (request) => void requests.set(keyOfRequest(request), request),
    });

    const stamp = { at: now, actor: author.name, runId: author.runId };
    const events = entries.map(({ type, subject, surveyId, summary, reason, details = {} }) => ({
      ...stamp,
      type,
      subject,
      surveyId,
      summary,
      reason,
      details,
    }));
    await insertRows(tx, "AuditEvent", events);

    const runIds = await requestRuns(tx, [...requests.values()], author.name, now);
    if (author.runId !== undefined && runIds.length > 0) {
      await tx.run.update({ where: { id: author.runId }, data: { followUps: { push: runIds } } });
    }
    return { result, runIds };
  });
}
