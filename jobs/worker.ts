import { randomUUID } from "node:crypto";
import PgBoss from "pg-boss";
import { inTurn, makeChange } from "@/lib/db/change";
import { queueMessage, runQueues, scheduleQueues } from "@/lib/db/queue";
import { announceWaiting, requeueAbandoned } from "@/lib/db/runs";
import { HEARTBEAT_MS, readCrons } from "@/lib/db/schedule";
import { executeRun } from "./execute-run";
import type { Services } from "./services";

/** Works the queues, fires the schedules, and takes over runs whose lease has run out. Returns how to stop it. */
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
  for (const [queue, request] of Object.entries(scheduleQueues)) {
    await boss.work(queue, { pollingIntervalSeconds: 5 }, () =>
      makeChange(db, { name: "Schedule" }, async (change) => change.request(request)),
    );
  }

  const scheduled = new Map<string, string | null>();
  async function beat(): Promise<void> {
    const seenAt = new Date();
    await db.worker.upsert({ where: { id }, create: { id, seenAt }, update: { seenAt } });
    await requeueAbandoned(db, seenAt);
    // With nothing running, a run that still waits has lost its message.
    if ((await db.lease.count()) === 0) await inTurn(db, announceWaiting);

    for (const [queue, cron] of Object.entries(await readCrons(db))) {
      if (scheduled.get(queue) === cron) continue;
      await (cron ? boss.schedule(queue, cron, {}, { tz: "UTC" }) : boss.unschedule(queue));
      scheduled.set(queue, cron);
    }
  }
  await beat();
  const timer = setInterval(() => void beat().catch(report), HEARTBEAT_MS);

  return async () => {
    clearInterval(timer);
    await boss.stop({ wait: true });
    await db.worker.deleteMany({ where: { id } });
  };
}
