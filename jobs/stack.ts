import { counted } from "@/lib/base/format";
import { MANY, vacuum } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import type { Stack } from "@/lib/core/surveys/stacks";
import type { JobDefinition } from "@/lib/features/job";
import { resumeReleases } from "@/lib/features/publishing/sending/resume";
import { mirrorRestrictions } from "@/lib/features/restriction/mirror";
import { awaitingPurge } from "@/lib/features/restriction/purge";
import type { StackPlan } from "@/lib/features/stacking/plan-stack";
import { makePlan, purge, replaceSlots, takeOut, type Tally } from "@/lib/features/stacking/steps";

/** Makes a stack match the decisions, a slot at a time, and goes round again until it finds nothing to do. */
export const stackJob: JobDefinition<Stack> = {
  async run(job, stack) {
    const tally: Tally = { changed: new Set(), failed: new Set(), stuck: new Map() };
    for (;;) {
      // Read before the decisions, so that whatever comes later is noticed and is not taken as purged.
      const demand = await job.demand();
      const restrictions = stack === "ouo" ? await awaitingPurge(job.db) : [];
      const isOnHold = stack === "ouo" && (await readSetting(job.db, "hold")) !== null;
      const plan = await makePlan(job, stack, isOnHold);

      const removals = plan.removals.filter(({ id }) => !tally.stuck.has(id));
      if (removals.length > 0) {
        await takeOut(job, stack, removals, tally);
        continue;
      }
      if (stack === "ouo") {
        // The copy of the log matters most when the purge has failed.
        const purged = purge(job, plan, restrictions);
        await purged.catch(() => {});
        if (await mirrorRestrictions(job)) continue;
        await purged;
      }

      const changes = plan.changes.filter(({ id }) => !tally.failed.has(id));
      if (changes.length === 0) {
        for (const error of tally.stuck.values()) throw error;
        if (tally.changed.size > MANY) await vacuum(job.db);
        await resumeReleases(job);
        return { text: describe(tally, plan, isOnHold), failures: tally.failed.size };
      }
      await replaceSlots(job, stack, { ...plan, changes }, demand, tally);
    }
  },
};

function describe({ changed, failed }: Tally, { waiting }: StackPlan, isOnHold: boolean): string {
  const parts = [
    isOnHold && "Nothing enters until the restore is confirmed.",
    changed.size > 0 && `${counted(changed.size, "slot")} changed.`,
    failed.size > 0 && `${counted(failed.size, "slot")} failed.`,
    waiting.length > 0 &&
      `${counted(waiting.length, "slot")} not changed, because the new dictionary would lose values.`,
  ];
  return parts.filter(Boolean).join(" ") || "Already up to date.";
}
