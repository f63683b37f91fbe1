import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { Code, VariableComparison } from "@/lib/core/surveys/row-comparison";
import { MISSING, sides, type Pair, type Side, type Tally } from "./pair";
import type { Cells } from "./person-by-person";

/** Of one variable. */
const MAX_SHOWN = 200;
const MAX_LABEL_LENGTH = 200;

/** The cells that enough people are in. */
export function shownMoves(pair: Pair, cells: Cells, isEnough: IsEnough): VariableComparison["moves"] {
  const { tallies, definition } = pair;
  if (!tallies) return [];
  // A profile may give the value's count in the other file, from which the cell would leave the count of the few.
  const isListed = definition?.type !== "string" || !isClassification(pair);
  const isRare = (value: number): boolean =>
    isListed && value !== MISSING && sides.some((side) => isFew(tallies.get(value)![side], isEnough));

  const codeOf = (side: Side, value: number): Code => {
    if (value === MISSING) return { value: null, label: null };
    const { text } = tallies.get(value)!;
    const standard = definition?.allowed?.kind === "codes" ? definition.allowed.labels[value] : undefined;
    return { value: text, label: cut(labelOf(pair, side, text) ?? standard ?? null) };
  };
  return [...cells]
    .flatMap(([from, row]) => [...row].map(([to, count]) => ({ from, to, count })))
    .filter(({ from, to, count }) => isEnough(count) && !isRare(from) && !isRare(to))
    .sort((a, b) => b.count - a.count || a.from - b.from || a.to - b.to)
    .slice(0, MAX_SHOWN)
    .map(({ from, to, count }) => ({ from: codeOf("before", from), to: codeOf("after", to), count }));
}

/** Every label that differs is counted, but only those of codes that enough people have are shown. */
export function changedLabels(pair: Pair, isEnough: IsEnough): VariableComparison["labels"] {
  // Text has no labels, and its values have been compared with those of the numbers.
  if (sides.some((side) => pair[side].type === "string")) return { count: 0, shown: [] };
  const { before, after } = pair;
  if (!before.valueLabels || !after.valueLabels) return null;

  const changed = Object.keys({ ...before.valueLabels, ...after.valueLabels })
    .map((value) => ({ value, was: labelOf(pair, "before", value), now: labelOf(pair, "after", value) }))
    .filter(({ was, now }) => was !== now);
  const isCommon = (tally: Tally | undefined, side: Side): boolean => isEnough(tally?.[side] ?? 0);
  const shown = changed
    .filter(({ value }) => sides.every((side) => isCommon(pair.tallies?.get(Number(value)), side)))
    .slice(0, MAX_SHOWN)
    .map(({ value, was, now }) => ({ value, was: cut(was), now: cut(now) }));
  return { count: changed.length, shown };
}

const isFew = (rows: number, isEnough: IsEnough): boolean => rows > 0 && !isEnough(rows);

/** Profiles do not list ISCO and ISIC codes that are held as text. */
const isClassification = (pair: Pair): boolean =>
  /^(occup_isco|industrycat_isic)/.test(pair.definition?.name ?? "") &&
  sides.every((side) => pair[side].type === "string");

function labelOf(pair: Pair, side: Side, value: string): string | null {
  const labels = pair[side].valueLabels;
  return (labels && Object.hasOwn(labels, value) && labels[value]) || null;
}

const cut = (label: string | null): string | null => label?.slice(0, MAX_LABEL_LENGTH) ?? null;
