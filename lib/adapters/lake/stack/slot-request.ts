import type { PinnedRevision } from "@/lib/adapters/lake/lake";
import { CuratorError } from "@/lib/base/errors";
import { counted, listed } from "@/lib/base/format";
import type { SlotKeys } from "@/lib/core/names/slot-id";
import type { CastLoss } from "@/lib/core/surveys/cast-loss";
import { isInSlot, partitionValuesOf } from "./stack-keys";

// What every lake refuses of a call to `replaceSlot`.

export type SlotRequest = {
  slot: SlotKeys;
  revisions: readonly PinnedRevision[];
  scratchDir: string;
  beforeCommit?: () => Promise<void>;
  lossesAccepted?: ReadonlySet<string>;
};

/** Rows filed under another slot would never be replaced, and a revision given twice would be counted twice. */
export function assertBelong(revisions: readonly PinnedRevision[], slot: SlotKeys): void {
  for (const [i, revision] of revisions.entries()) {
    const isRepeated = revisions.findIndex(({ label }) => label === revision.label) !== i;
    const hasEmptyKey = Object.values(partitionValuesOf(revision)).includes("");
    if (isRepeated || hasEmptyKey || !isInSlot(revision, slot)) {
      throw new CuratorError("STACK_SLOT_INVALID", {
        message: `${revision.label} is given twice, has an empty key or belongs to another slot. Nothing was stacked.`,
        nextStep: "Report this as a fault of GLD Curator.",
      });
    }
  }
}

/** A revision of another slot that a retyped column carries along, and its losses under each dictionary. */
type Restacked = { label: string; before: readonly CastLoss[]; after: readonly CastLoss[] };

export function assertLossesAccepted(
  table: string,
  retyped: string[],
  restacked: readonly Restacked[],
  accepted?: ReadonlySet<string>,
): void {
  const losing = restacked.filter((one) => losesMore(one) && !accepted?.has(one.label));
  if (losing.length === 0) return;
  throw new CuratorError("STACK_RETYPE_LOSES", {
    message: `${cannotRetype(table, retyped)}: ${counted(losing.length, "revision")} would lose values, such as ${losing[0]?.label}.`,
    nextStep: "Accept each loss with a reason, or take those versions out of the stack.",
  });
}

export const foreignRowsInRetype = (table: string, retyped: string[]): CuratorError =>
  new CuratorError("STACK_FOREIGN_ROWS", {
    message: `${cannotRetype(table, retyped)}: it holds rows that something else wrote.`,
    nextStep: "Restack those slots first.",
  });

const cannotRetype = (table: string, retyped: string[]): string =>
  `The new type of ${listed(retyped)} cannot be applied to ${table}`;

function losesMore({ before, after }: Restacked): boolean {
  const lost = new Map(before.map((loss) => [`${loss.column} ${loss.stackType}`, loss.values]));
  return after.some(({ column, stackType, values }) => values > (lost.get(`${column} ${stackType}`) ?? 0));
}
