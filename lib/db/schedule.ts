import type { Tx } from "./client";

export type DailySchedule = { time: string; enabled: boolean };

const DEFAULT_SCHEDULE: DailySchedule = { time: "02:00", enabled: true };

export const readDailySchedule = async (tx: Tx): Promise<DailySchedule> =>
  (await tx.schedule.findUnique({ where: { job: "sync" }, select: { time: true, enabled: true } })) ?? DEFAULT_SCHEDULE;

export function nextRunOf({ time, enabled }: DailySchedule, now: Date): Date | null {
  if (!enabled) return null;
  const today = new Date(`${now.toISOString().slice(0, 10)}T${time}:00Z`);
  return today > now ? today : new Date(today.getTime() + 24 * 3_600_000);
}

export const HEARTBEAT_MS = 10_000;

export async function isWorkerAlive(tx: Tx, now = new Date()): Promise<boolean> {
  return (await tx.worker.count({ where: { seenAt: { gt: new Date(now.getTime() - 4 * HEARTBEAT_MS) } } })) > 0;
}
