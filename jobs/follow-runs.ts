import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "@/lib/db/client";
import { jobRequest, queueOf } from "@/lib/db/queue";
import { isActive } from "@/lib/db/runs";
import type { Run } from "@/lib/generated/prisma/client";

export type Following = {
  /** Does a run's work in this process. Without it, a worker is expected to. */
  execute?: (runId: number) => Promise<void>;
  onPoll?: (active: Run[]) => void;
  /** Asked at each poll. The runs themselves go on. */
  giveUp?: () => boolean;
};

/** Waits for runs and for every run that they ask for in turn. Returns them all, oldest first. */
export async function followRuns(
  db: Db,
  runIds: readonly number[],
  { execute, onPoll, giveUp }: Following,
): Promise<Run[]> {
  const wanted = new Set(runIds);
  const working = new Map<string, Promise<void>>();
  const errors: unknown[] = [];

  for (;;) {
    const runs = await db.run.findMany({ where: { id: { in: [...wanted] } }, orderBy: { id: "asc" } });
    const size = wanted.size;
    for (const id of runs.flatMap((run) => run.followUps)) wanted.add(id);
    if (wanted.size > size) continue;

    const active = runs.filter(isActive);
    if (active.length === 0 || giveUp?.() || errors.length > 0) {
      await Promise.all(working.values());
      if (errors.length > 0) throw errors[0];
      return runs;
    }
    onPoll?.(active);

    // One at a time from each queue, as a worker would.
    for (const run of execute
      ? active.filter(({ status, notBefore }) => status === "QUEUED" && notBefore <= new Date())
      : []) {
      const queue = queueOf(jobRequest.parse(run));
      if (working.has(queue) || !execute) continue;
      const done = execute(run.id).catch((error: unknown) => void errors.push(error));
      working.set(
        queue,
        done.finally(() => working.delete(queue)),
      );
    }
    await Promise.race([sleep(200), ...working.values()]);
  }
}
