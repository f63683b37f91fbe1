import { makePlainChange } from "@/lib/core/db/change";
import type { Db, Tx } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import { followFrom, nextRunOf, readSchedules, scheduledJobs, type NamedSchedule } from "@/lib/core/runs/schedule";

function hasComeSince(schedule: NamedSchedule, since: Date, now: Date): boolean {
  const next = nextRunOf(schedule, since);
  return next !== null && next <= now;
}

/** The schedules that nobody has followed yet, and those whose time has come. */
async function toFollow(tx: Tx, now: Date): Promise<{ schedule: NamedSchedule; isNew: boolean }[]> {
  const followed = await readSetting(tx, "schedules-followed");
  return (await readSchedules(tx)).flatMap((schedule) => {
    const since = followed[schedule.name];
    return !since || hasComeSince(schedule, new Date(since), now) ? { schedule, isNew: !since } : [];
  });
}

/**
 * Asks for one run of each job whose time has come, however long ago and however often. Every worker calls this.
 * Changes take turns, so only the first finds anything to do.
 */
export async function fireSchedules(db: Db, now: Date): Promise<void> {
  if ((await toFollow(db, now)).length === 0) return;
  await makePlainChange(db, { name: "Schedule" }, async ({ tx, request }) => {
    for (const { schedule, isNew } of await toFollow(tx, now)) {
      await followFrom(tx, schedule.name, now);
      const job = scheduledJobs[schedule.name];
      // A run that was asked for after the time has done the work, as the daily job at each start does.
      const last = await tx.run.findFirst({ where: job, orderBy: { id: "desc" }, select: { requestedAt: true } });
      if (!isNew && (!last || hasComeSince(schedule, last.requestedAt, now))) request(job);
    }
  });
}
