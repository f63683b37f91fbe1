import type { Tx } from "./client";
import type { scheduleQueues } from "./queue";
import { readSetting } from "./settings";
import { liveWorkers } from "./workers";

/** In UTC. One with a day fires monthly, and one without it daily. */
export type Schedule = { time: string; enabled: boolean; day?: number };

export const schedules = ["daily-job", "monthly-surveys", "monthly-releases"] as const;
export type ScheduleName = (typeof schedules)[number];

export function nextRunOf({ time, enabled, day }: Schedule, now: Date): Date | null {
  if (!enabled) return null;
  const next = new Date(`${now.toISOString().slice(0, 10)}T${time}:00Z`);
  if (day) next.setUTCDate(day);
  if (next > now) return next;
  if (day) next.setUTCMonth(next.getUTCMonth() + 1);
  else next.setUTCDate(next.getUTCDate() + 1);
  return next;
}

function cronOf({ time, enabled, day }: Schedule): string | null {
  const [hour, minute] = time.split(":").map(Number);
  return enabled ? `${minute} ${hour} ${day ?? "*"} * *` : null;
}

/** When each schedule fires. Null for one that is off. */
export const readCrons = async (tx: Tx): Promise<Record<keyof typeof scheduleQueues, string | null>> => ({
  "daily-job": cronOf(await readSetting(tx, "daily-job")),
  "monthly-links": cronOf({ ...(await readSetting(tx, "documentation-links")), day: 1, time: "03:00" }),
  "monthly-surveys": cronOf(await readSetting(tx, "monthly-surveys")),
  "monthly-releases": cronOf(await readSetting(tx, "monthly-releases")),
});

export async function isWorkerAlive(tx: Tx, now = new Date()): Promise<boolean> {
  return (await liveWorkers(tx, now)).length > 0;
}
