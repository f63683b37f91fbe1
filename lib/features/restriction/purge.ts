import { makeChange } from "@/lib/core/db/change";
import type { Db } from "@/lib/core/db/client";
import { awaitingPurge } from "./read-log";

const PAUSE_MS = 5 * 60_000;
const OUO = { job: "stack", subject: "ouo" } as const;

/** Restricting never waits for a person, so a purge that failed is tried again for as long as its restriction is open. */
export async function retryOpenPurges(db: Db, now: Date): Promise<void> {
  if ((await awaitingPurge(db)).length === 0) return;
  const recent = { OR: [{ finishedAt: null }, { finishedAt: { gt: new Date(now.getTime() - PAUSE_MS) } }] };
  if (await db.run.findFirst({ where: { ...OUO, ...recent }, select: { id: true } })) return;
  await makeChange(db, { name: "Open restriction" }, async (change) => change.request(OUO));
}
