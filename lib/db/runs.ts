import { randomUUID } from "node:crypto";
import { z } from "zod";
import { CuratorError } from "@/lib/errors/curator-error";
import type { Run, RunStatus } from "@/lib/generated/prisma/client";
import { inTurn } from "./change";
import type { Db, Tx } from "./client";
import { announce, jobRequest, type JobRequest } from "./queue";

export const LEASE_MS = 60_000;
export const MAX_ATTEMPTS = 3;

export const runSteps = z.array(
  z.object({
    name: z.string(),
    startedAt: z.number(),
    finishedAt: z.number().nullable(),
    done: z.number(),
    total: z.number(),
    unit: z.literal("bytes").optional(),
  }),
);
export type RunStep = z.infer<typeof runSteps>[number];

export const isActive = (run: { status: RunStatus }): boolean => run.status === "QUEUED" || run.status === "RUNNING";

/** A run and the lease that goes with it. */
export type Claim = { run: Run; request: JobRequest; holder: string };

/** What a job writes. Three jobs share a study, so that it is never drafted or withdrawn while it is being sent. */
const resourceOf = ({ job, subject }: JobRequest): string =>
  job === "draft" || job === "publish" || job === "withdraw" ? `study ${subject}` : `${job} ${subject}`;

const later = (now: Date, ms: number): Date => new Date(now.getTime() + ms);

/** Null when the run is not waiting, is not due, or must wait for a lease. Whoever frees that lease announces it again. */
export function claimRun(db: Db, runId: number, now = new Date()): Promise<Claim | null> {
  return inTurn(db, async (tx) => {
    const waiting = await tx.run.findFirst({ where: { id: runId, status: "QUEUED", notBefore: { lte: now } } });
    if (!waiting) return null;
    const request = jobRequest.parse(waiting);
    const resource = resourceOf(request);
    if (await tx.lease.findUnique({ where: { resource } })) return null;

    const holder = randomUUID();
    await tx.lease.create({ data: { resource, runId, holder, expiresAt: later(now, LEASE_MS) } });
    const run = await tx.run.update({
      where: { id: runId },
      data: { status: "RUNNING", attempt: { increment: 1 }, startedAt: now, steps: [] },
    });
    return { run, request, holder };
  });
}

export async function renewLease(db: Tx, { run, holder }: Claim, now = new Date()): Promise<void> {
  const { count } = await db.lease.updateMany({
    where: { runId: run.id, holder },
    data: { expiresAt: later(now, LEASE_MS) },
  });
  if (count > 0) return;
  throw new CuratorError("LEASE_LOST", {
    message: `Run ${run.id} lost its lease and stopped.`,
    nextStep: "Another worker carries it on.",
  });
}

export type RunEnd = { outcome: string } & ({ status: "SUCCEEDED" | "PARTIAL" | "FAILED" } | { retryInMs: number });

/** Only the lease's holder may end a run: one that was taken over belongs to its successor. */
export function endRun(db: Db, { run, holder }: Claim, end: RunEnd, now = new Date()): Promise<void> {
  return inTurn(db, async (tx) => {
    const { count } = await tx.lease.deleteMany({ where: { runId: run.id, holder } });
    if (count === 0) return;
    const next =
      "retryInMs" in end
        ? { status: "QUEUED" as const, notBefore: later(now, end.retryInMs) }
        : { status: end.status, finishedAt: now };
    await tx.run.update({ where: { id: run.id }, data: { ...next, outcome: end.outcome } });
    await announceWaiting(tx, { subject: run.subject });
  });
}

/** Queues again the runs whose lease has run out, or all of them when no other worker can be alive. */
export function requeueAbandoned(db: Db, expiredBy: Date | "all"): Promise<number> {
  return inTurn(db, async (tx) => {
    const leases = await tx.lease.findMany({ where: expiredBy === "all" ? {} : { expiresAt: { lt: expiredBy } } });
    const ids = leases.map((lease) => lease.runId);
    if (ids.length === 0) return 0;

    const message = "The worker stopped before this run ended. It starts again and keeps what was finished.";
    await tx.lease.deleteMany({ where: { runId: { in: ids } } });
    await tx.run.updateMany({ where: { id: { in: ids } }, data: { status: "QUEUED", attempt: 0 } });
    await tx.runEvent.createMany({ data: ids.map((runId) => ({ runId, at: new Date(), level: "warning", message })) });
    await announceWaiting(tx);
    return ids.length;
  });
}

/** A message can die with the worker that fetched it; the run's row is what counts. */
export async function announceWaiting(tx: Tx, where: { subject?: string; id?: { in: number[] } } = {}): Promise<void> {
  for (const run of await tx.run.findMany({ where: { ...where, status: "QUEUED" } })) await announce(tx, run);
}
