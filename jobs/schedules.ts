import PgBoss from "pg-boss";
import { makeChange } from "@/lib/db/change";
import type { Db } from "@/lib/db/client";
import { scheduleQueues } from "@/lib/db/queue";
import { readCrons } from "@/lib/db/schedule";
import { log } from "@/lib/log/log";

const POLL_SECONDS = 5;

export type Schedules = {
  /** Takes up what an admin has changed. */
  refresh(): Promise<void>;
  stop(): Promise<void>;
};

/** pg-boss fires each schedule once, however many servers there are. All that a firing does is ask for a run. */
export async function startSchedules(db: Db, connectionString: string): Promise<Schedules> {
  const boss = new PgBoss({ connectionString, max: 2, migrate: false });
  await boss.on("error", ({ message }) => log.error(`The schedules could not be read: ${message}`)).start();
  for (const [queue, request] of Object.entries(scheduleQueues)) {
    await boss.work(queue, { pollingIntervalSeconds: POLL_SECONDS }, () =>
      makeChange(db, { name: "Schedule" }, async (change) => change.request(request)),
    );
  }

  const scheduled = new Map<string, string | null>();
  return {
    async refresh() {
      for (const [queue, cron] of Object.entries(await readCrons(db))) {
        if (scheduled.get(queue) === cron) continue;
        await (cron ? boss.schedule(queue, cron, {}, { tz: "UTC" }) : boss.unschedule(queue));
        scheduled.set(queue, cron);
      }
    },
    stop: () => boss.stop({ wait: true }),
  };
}
