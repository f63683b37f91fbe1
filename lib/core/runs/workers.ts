import type { Db, Tx } from "@/lib/core/db/client";
import type { Worker } from "@/lib/generated/prisma/client";
import { requeueAbandoned, type Interruption } from "./runs";

export const HEARTBEAT_MS = 10_000;
const SILENCE_MS = 4 * HEARTBEAT_MS;
const FORGET_MS = 24 * 3_600_000;

export const liveWorkers = (tx: Tx, now = new Date()): Promise<Worker[]> =>
  tx.worker.findMany({ where: { seenAt: { gt: new Date(now.getTime() - SILENCE_MS) } }, orderBy: { id: "asc" } });

export async function saveHeartbeat(tx: Tx, id: string, seenAt = new Date()): Promise<void> {
  await tx.worker.upsert({ where: { id }, create: { id, seenAt }, update: { seenAt } });
  await tx.worker.deleteMany({ where: { seenAt: { lt: new Date(seenAt.getTime() - FORGET_MS) } } });
}

/** For a worker that is known to be gone, so that its runs need not wait for their leases to run out. Counts them. */
export async function retireWorker(db: Db, worker: string | "all", by?: Interruption): Promise<number> {
  await db.worker.deleteMany({ where: worker === "all" ? {} : { id: worker } });
  return requeueAbandoned(db, worker === "all" ? "all" : { worker }, by);
}
