import type { Tx } from "./client";
import type { scheduleQueues } from "./queue";
import { readSetting, type Setting } from "./settings";

export type DailySchedule = Setting<"daily-job">;

export function nextRunOf({ time, enabled }: DailySchedule, now: Date): Date | null {
  if (!enabled) return null;
  const today = new Date(`${now.toISOString().slice(0, 10)}T${time}:00Z`);
  return today > now ? today : new Date(today.getTime() + 24 * 3_600_000);
}

/** When each schedule fires, in UTC. Null for one that is off. */
export async function readCrons(tx: Tx): Promise<Record<keyof typeof scheduleQueues, string | null>> {
  const { time, enabled } = await readSetting(tx, "daily-job");
  const [hour, minute] = time.split(":").map(Number);
  const links = await readSetting(tx, "documentation-links");
  return { daily: enabled ? `${minute} ${hour} * * *` : null, monthly: links.enabled ? "0 3 1 * *" : null };
}

export const HEARTBEAT_MS = 10_000;

export async function isWorkerAlive(tx: Tx, now = new Date()): Promise<boolean> {
  return (await tx.worker.count({ where: { seenAt: { gt: new Date(now.getTime() - 4 * HEARTBEAT_MS) } } })) > 0;
}
