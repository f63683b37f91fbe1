import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { CuratorError } from "@/lib/base/errors";
import { formatTime } from "@/lib/base/format";
import type { AdapterState } from "@/lib/core/adapter-state";
import { LIBRARY_UNREACHABLE } from "@/lib/core/library-file";

export type Clock = { now(): number; sleep(ms: number): Promise<void> };
export const systemClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms) };

const NOTE = "paused until";

/** SharePoint throttles the application as a whole and counts refused calls too, so every worker keeps one pause. */
export type Pause = {
  extend(ms: number): Promise<void>;
  /** Returns once the pause is over, or throws at once if that is too far off. */
  waitOut(): Promise<void>;
};

export function sharedPause(adapterState: AdapterState, clock: Clock, longestWaitMs: number): Pause {
  let until = 0;
  async function hearFromOthers(): Promise<void> {
    const noted = z
      .number()
      .nullable()
      .parse(await adapterState.read(NOTE));
    until = Math.max(until, noted ?? 0);
  }

  return {
    async extend(ms) {
      until = Math.max(until, clock.now() + ms);
      await hearFromOthers();
      await adapterState.write(NOTE, until);
    },
    async waitOut() {
      for (;;) {
        await hearFromOthers();
        const left = until - clock.now();
        if (left <= 0) return;
        if (left > longestWaitMs) throw throttled(until);
        await clock.sleep(left);
      }
    },
  };
}

const throttled = (until: number): CuratorError =>
  new CuratorError(LIBRARY_UNREACHABLE, {
    message: `SharePoint is throttling this application, and asked for no requests until ${formatTime(new Date(until))}.`,
    nextStep: "Try again after that.",
    transient: true,
  });
