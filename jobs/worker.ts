import { randomUUID } from "node:crypto";
import PgBoss from "pg-boss";
import { inTurn, makeChange } from "@/lib/db/change";
import { DAILY_QUEUE, queueMessage, runQueues, SYNC } from "@/lib/db/queue";
import { announceWaiting, requeueAbandoned } from "@/lib/db/runs";
import { HEARTBEAT_MS, readDailySchedule } from "@/lib/db/schedule";
import { executeRun } from "./execute-run";
import type { Services } from "./services";

/** Works the queues, fires the daily schedule, and takes over runs whose lease has run out. Returns how to stop it. */
export async function startWorker(services: Services, connectionString: string): Promise<() => Promise<void>> {
  const { db } = services;
  const id = randomUUID();
  const report = (error: unknown): void => console.error("Worker:", error);
  const boss = await new PgBoss({ connectionString, max: 3, migrate: false }).on("error", report).start();

  for (const queue of runQueues) {
    await boss.work(queue, { pollingIntervalSeconds: 0.5, batchSize: 25 }, async (messages) => {
      for (const { data } of messages) await executeRun(services, queueMessage.parse(data).runId).catch(report);
    });
  }
  await boss.work(DAILY_QUEUE, { pollingIntervalSeconds: 5 }, async () => {
    await makeChange(db, { name: "Schedule" }, async (change) => change.request(SYNC));
  });

  let scheduled = "";
  async function beat(): Promise<void> {
    const seenAt = new Date();
    await db.worker.upsert({ where: { id }, create: { id, seenAt }, update: { seenAt } });
    await requeueAbandoned(db, seenAt);
    // With nothing running, a run that still waits has lost its message.
    if ((await db.lease.count()) === 0) await inTurn(db, announceWaiting);

    const { time, enabled } = await readDailySchedule(db);
    const cron = enabled ? `${Number(time.slice(3))} ${Number(time.slice(0, 2))} * * *` : "off";
    if (cron === scheduled) return;
    await (enabled ? boss.schedule(DAILY_QUEUE, cron, {}, { tz: "UTC" }) : boss.unschedule(DAILY_QUEUE));
    scheduled = cron;
  }
  await beat();
  const timer = setInterval(() => void beat().catch(report), HEARTBEAT_MS);

  return async () => {
    clearInterval(timer);
    await boss.stop({ wait: true });
    await db.worker.deleteMany({ where: { id } });
  };
}
