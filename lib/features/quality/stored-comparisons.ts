import type { Change } from "@/lib/core/db/change";
import type { Tx } from "@/lib/core/db/client";
import { dictionary } from "@/lib/core/dictionary/dictionary";
import { digestOf } from "@/lib/base/digest";
import { COMPARE } from "@/lib/core/runs/queue";
import { COMPARISON_RULES, rowComparisonSchema, type RowComparison } from "@/lib/core/surveys/row-comparison";

export type RevisionPair = { beforeId: string; afterId: string };

export type StoredComparison =
  { state: "unasked" | "waiting" } | { state: "failed"; problem: string } | { state: "done"; rows: RowComparison };

/** With the whole dictionary, since it also says what may be shown. */
const RULES = digestOf([COMPARISON_RULES, dictionary]);

export async function loadComparison(tx: Tx, pair: RevisionPair): Promise<StoredComparison> {
  const row = await tx.comparison.findUnique({ where: { beforeId_afterId: pair } });
  if (!row) return { state: "unasked" };
  if (row.problem !== null) return { state: "failed", problem: row.problem };
  if (row.result === null) return { state: "waiting" };
  if (row.rules !== RULES) return { state: "unasked" };
  return { state: "done", rows: rowComparisonSchema.parse(JSON.parse(row.result)) };
}

/** Does nothing when the result is there already. */
export async function askForComparison({ tx, now, request }: Change, pair: RevisionPair): Promise<void> {
  if ((await loadComparison(tx, pair)).state === "done") return;
  const waiting = { requestedAt: now, rules: null, result: null, problem: null };
  await tx.comparison.upsert({ where: { beforeId_afterId: pair }, create: { ...pair, ...waiting }, update: waiting });
  request(COMPARE);
}

const WAITING = { result: null, problem: null };

/** The newest request, since someone is probably looking at its page. */
export const nextComparison = (tx: Tx): Promise<RevisionPair | null> =>
  tx.comparison.findFirst({
    where: WAITING,
    orderBy: { requestedAt: "desc" },
    select: { beforeId: true, afterId: true },
  });

export async function saveComparison(tx: Tx, pair: RevisionPair, rows: RowComparison): Promise<void> {
  await tx.comparison.updateMany({ where: pair, data: { rules: RULES, result: JSON.stringify(rows), problem: null } });
}

/** With no pair, all that are waiting. */
export async function failComparisons(tx: Tx, problem: string, pair?: RevisionPair): Promise<void> {
  await tx.comparison.updateMany({ where: { ...WAITING, ...pair }, data: { problem } });
}
