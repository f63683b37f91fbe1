import { setTimeout as sleep } from "node:timers/promises";
import type { DueRun } from "@/lib/core/runs/runs";

export type Lanes = {
  /** Starts the oldest run of each queue that is free. The rest are left for whichever worker is free first. */
  fill(due: readonly DueRun[]): void;
  /** Waits that long, or until a run ends. */
  pause(ms: number): Promise<void>;
  drain(): Promise<void>;
};

/** Works one run at a time from each queue. `execute` must not throw. */
export function openLanes(execute: (runId: number) => Promise<void>): Lanes {
  const working = new Map<string, Promise<void>>();
  let ended = new AbortController();

  function free(queue: string): void {
    working.delete(queue);
    ended.abort();
  }

  return {
    fill(due) {
      for (const { id, queue } of due) {
        if (working.has(queue)) continue;
        const done = execute(id).finally(() => free(queue));
        working.set(queue, done);
      }
    },
    async pause(ms) {
      await sleep(ms, undefined, { signal: ended.signal }).catch(() => (ended = new AbortController()));
    },
    drain: async () => void (await Promise.all(working.values())),
  };
}
