import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import type { IsEnough } from "@/lib/core/surveys/enough-people";

export type Tally = [value: number | string, rows: number];

/** The values that enough people have, and how many rows hold the others. */
export function poolRare(
  tallies: readonly Tally[],
  definition: DictionaryColumn,
  isEnough: IsEnough,
): { common: Tally[]; pooled: number } {
  const common = tallies.filter(([, rows]) => isEnough(rows));
  const pooled = tallies.reduce((sum, [, rows]) => (isEnough(rows) ? sum : sum + rows), 0);

  // With one allowed value left over, anyone can tell what the few have. Another then joins them.
  const shown = new Set(common.map(([value]) => String(value)));
  const leftOver = allowedValues(definition).filter((value) => !shown.has(value));
  const [smallest] = common.toSorted(([, a], [, b]) => a - b);
  if (pooled === 0 || isEnough(pooled) || leftOver.length !== 1 || !smallest) return { common, pooled };
  return { common: common.filter((tally) => tally !== smallest), pooled: pooled + smallest[1] };
}

function allowedValues({ allowed }: DictionaryColumn): string[] {
  switch (allowed?.kind) {
    case "codes":
      return Object.keys(allowed.labels);
    case "texts":
      return allowed.texts;
    case "range":
      return Array.from({ length: allowed.max - allowed.min + 1 }, (_, i) => String(allowed.min + i));
    default:
      return [];
  }
}
