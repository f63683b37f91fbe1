import type { Tx } from "@/lib/core/db/client";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import { DOCUMENTATION, MONTHLY_BENCHMARKS, SYNC, type JobRequest } from "./queue";
import { liveWorkers } from "./workers";

/** In UTC. One with a day fires monthly, and one without it daily. */
export type Schedule = { time: string; enabled: boolean; day?: number };

/** The job that each schedule asks for. */
export const scheduledJobs = {
  "daily-job": SYNC,
  "monthly-links": DOCUMENTATION,
  "monthly-benchmarks": MONTHLY_BENCHMARKS,
  "monthly-surveys": { job: "monthly", subject: "surveys" },
  "monthly-releases": { job: "monthly", subject: "releases" },
} satisfies Record<string, JobRequest>;
export type NamedSchedule = Schedule & { name: keyof typeof scheduledJobs };

/** Those whose time an admin sets. Each is stored as the setting of its name. */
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

export async function readSchedules(tx: Tx): Promise<NamedSchedule[]> {
  const links = await readSetting(tx, "documentation-links");
  const all: NamedSchedule[] = [{ ...links, name: "monthly-links", day: 1, time: "03:00" }];
  all.push({ ...(await readSetting(tx, "benchmark-fetch")), name: "monthly-benchmarks", day: 1, time: "03:00" });
  for (const name of schedules) all.push({ ...(await readSetting(tx, name)), name });
  return all;
}

/** The schedule no longer fires for any time up to `now`. */
export async function followFrom(tx: Tx, name: NamedSchedule["name"], now: Date): Promise<void> {
  const followed = await readSetting(tx, "schedules-followed");
  await writeSetting(tx, "schedules-followed", { ...followed, [name]: now.toISOString() });
}

export async function isWorkerAlive(tx: Tx, now = new Date()): Promise<boolean> {
  return (await liveWorkers(tx, now)).length > 0;
}
