import { explain, hasErrorCode, isDiskFull, refusal } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { MANY, vacuum } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import { dictionaryDigest } from "@/lib/core/dictionary/dictionary";
import { slotIdOf } from "@/lib/core/names/slot-id";
import { stacks, type Stack } from "@/lib/core/surveys/stacks";
import type { Job, JobDefinition } from "@/lib/features/job";
import { mirrorRestrictions } from "@/lib/features/restriction/mirror";
import { awaitingPurge } from "@/lib/features/restriction/read-log";
import type { LogEntry } from "@/lib/features/restriction/rules";
import { planStack, type SlotChange, type StackPlan } from "@/lib/features/stacking/plan-stack";
import { recordPurge, recordStack } from "@/lib/features/stacking/save-stack";
import { loadApprovedRevisions } from "@/lib/features/surveys/load-surveys";

/** `stuck` has the error of each slot whose rows could not be taken out. */
type Tally = { changed: Set<string>; failed: Set<string>; stuck: Map<string, unknown> };

/** Brings a stack to the decisions, a slot at a time, and goes round again until it finds nothing to do. */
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

async function takeOut(job: Job, stack: Stack, removals: SlotChange[], tally: Tally): Promise<void> {
  const advance = job.step("Take rows out", removals.length);
  for (const { id, keys, revisions } of removals) {
    try {
      await job.lake.replaceSlot(stack, keys, revisions, job.assertLease);
      tally.changed.add(id);
    } catch (error) {
      if (hasErrorCode(error, "LEASE_LOST")) throw error;
      job.log("error", id, `Its rows could not be taken out. ${explain(error)}`);
      tally.stuck.set(id, error);
    }
    advance();
  }
}

/** A slot that could not be emptied keeps its files, and the restrictions stay open. All else goes. */
async function purge(job: Job, { allowed, removals }: StackPlan, restrictions: LogEntry[]): Promise<void> {
  if (restrictions.length > 0) job.step("Purge and verify");
  const stuck = new Set(removals.map(({ id }) => id));
  const held = stuck.size > 0 ? await job.lake.stackContents("ouo") : [];
  const staying = held.filter((revision) => stuck.has(slotIdOf(revision))).map(({ label }) => label);
  await job.assertLease();
  const files = await job.lake.purge("ouo", new Set([...allowed, ...staying]));
  if (files > 0) job.log("info", null, `Purged ${counted(files, "file")}.`);
  if (restrictions.length > 0 && stuck.size === 0) await job.change((change) => recordPurge(change, restrictions));
}

/** A release's draft can wait for the stacks to be up to date. */
async function resumeReleases(job: Job): Promise<void> {
  const publication = { open: true, destination: job.catalog.destination.id };
  const waiting = await job.db.release.findMany({ where: { tableVersion: null, publication } });
  for (const subject of stacks.filter((stack) => waiting.some((release) => release.stack === stack)))
    await job.change(async (change) => change.request({ job: "release", subject }));
}

async function makePlan(job: Job, stack: Stack, isOnHold: boolean): Promise<StackPlan> {
  const contents = await job.lake.stackContents(stack);
  await job.change((change) => recordStack(change, stack, contents));
  // In a transaction, so that it sees no decision half made.
  const approved = await job.change(({ tx }) => loadApprovedRevisions(tx));
  return planStack(stack, approved, contents, dictionaryDigest, isOnHold);
}

/** Stops as soon as a decision changes: it may be a restriction, which goes first. */
async function replaceSlots(
  job: Job,
  stack: Stack,
  { changes, ready }: StackPlan,
  demand: string,
  tally: Tally,
): Promise<void> {
  async function beforeCommit(): Promise<void> {
    await job.assertLease();
    if ((await job.demand()) !== demand) throw refusal("PLAN_OUTDATED", "A decision changed.", "Plan again.");
  }

  const advance = job.step("Replace slots", changes.length);
  for (const { id, keys, revisions } of changes) {
    try {
      await job.lake.replaceSlot(stack, keys, revisions, beforeCommit, ready);
      tally.changed.add(id);
    } catch (error) {
      if (hasErrorCode(error, "PLAN_OUTDATED")) return;
      if (hasErrorCode(error, "LEASE_LOST") || isDiskFull(error)) throw error;
      job.log("error", id, `The slot was left as it was. ${explain(error)}`);
      tally.failed.add(id);
    }
    advance();
  }
}

function describe({ changed, failed }: Tally, { waiting }: StackPlan, isOnHold: boolean): string {
  const parts = [
    isOnHold && "Nothing enters until the restore is confirmed.",
    changed.size > 0 && `${counted(changed.size, "slot")} changed.`,
    failed.size > 0 && `${counted(failed.size, "slot")} failed.`,
    waiting.length > 0 && `${counted(waiting.length, "slot")} waiting on values that the new dictionary would lose.`,
  ];
  return parts.filter(Boolean).join(" ") || "Already up to date.";
}
