import { setTimeout as sleep } from "node:timers/promises";
import { RunningMarks } from "@/lib/adapters/lake/databricks/running-marks";
import { log } from "@/lib/base/log";
import { scratchDirIn, workerNameOf, type Settings } from "@/lib/core/settings/settings";

export const RENEW_MARK_MS = 10_000;
/** A lake that does not answer must not keep a process from starting or stopping. */
const PATIENCE_MS = 5_000;

export type LakeMark = { renew(): Promise<void>; remove(): Promise<void> };

/**
 * Shows a restore elsewhere that this process uses the lake. A command that ends before the first renewal writes
 * nothing. A local lake needs no mark, since its data folder is locked.
 */
export function keepLakeMark(settings: Settings): LakeMark | null {
  if (!settings.databricks) return null;
  const stopping = new AbortController();
  const pause = (ms: number): Promise<void> =>
    sleep(Math.min(ms, RENEW_MARK_MS), undefined, { signal: stopping.signal });
  const marks = new RunningMarks(settings.databricks, pause);
  const worker = workerNameOf(settings);
  let last: Promise<void> | null = null;

  /** One write at a time, so that no renewal arrives after the removal. */
  function write(work: () => Promise<void>): Promise<void> {
    last = Promise.resolve(last)
      .then(work)
      .catch((err: unknown) => log.warn({ err }, "This process's mark in the lake could not be changed"));
    return Promise.race([last, sleep(PATIENCE_MS, undefined, { ref: false })]);
  }

  let isRenewing = false;
  async function renew(): Promise<void> {
    if (isRenewing) return;
    isRenewing = true;
    await write(() => marks.renew(worker, scratchDirIn(settings.dataDir)).finally(() => (isRenewing = false)));
  }

  const timer = setInterval(() => void renew(), RENEW_MARK_MS).unref();
  return {
    renew,
    async remove() {
      clearInterval(timer);
      stopping.abort();
      if (last) await write(() => marks.remove(worker));
    },
  };
}
