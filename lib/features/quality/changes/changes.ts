import { counted, formatNumber } from "@/lib/base/format";
import { indicatorTitles, type Indicators, type Profile } from "@/lib/core/surveys/profile";
import { gap, type Change, type Changes } from "./change";
import { counterparts } from "./counterparts";
import { methodOf, peopleChanges, valuesChange } from "./row-changes";
import type { RowComparison } from "@/lib/core/surveys/row-comparison";
import { presenceChange, variableChanges } from "./variable-changes";
import { amount, apart, percent, points, relative, signed } from "./wording";

export type { Change };

/** A point of a headline rate weighs as much as a fifth of a variable's values changing. */
const HEADLINE_WEIGHT = 20;
const SHARE_WEIGHT = 5;
const headlines: readonly string[] = ["participation", "unemployment", "employment"];

/** What differs between two revisions. Without `rows`, no variable is known to be unchanged. */
export function compareProfiles(before: Profile, after: Profile, rows: RowComparison | null = null): Changes {
  const isMatched = rows !== null && "by" in rows.people;
  const names = Object.keys(indicatorTitles) as (keyof Indicators)[];
  const changes = [
    ...(isMatched ? [] : rowsChange(before.rows, after.rows)),
    ...(rows ? peopleChanges(rows) : []),
    ...names.flatMap((name) => indicatorChange(name, before.indicators[name], after.indicators[name])),
  ];
  const lists: Pick<Changes, "unchanged" | "retyped" | "undecided"> = { unchanged: [], retyped: [], undecided: [] };

  const earlier = counterparts(before.variables, after.variables);
  const foundIn = new Map(rows?.variables.map((found) => [found.name, found]));
  for (const variable of after.variables) {
    const [was, found] = [earlier.get(variable), foundIn.get(variable.name)];
    const read = rows && found ? { found, change: valuesChange(found, rows, after.rows) } : undefined;
    const own = was
      ? variableChanges(was, variable, { sameRows: before.rows === after.rows, isMatched, read })
      : [presenceChange("added", variable)];
    changes.push(...own);
    if (own.length > 0) continue;
    lists[found?.values === "same" ? "unchanged" : "undecided"].push(variable.name);
    if (was?.type !== variable.type) lists.retyped.push(variable.name);
  }
  const kept = new Set(earlier.values());
  for (const variable of before.variables) if (!kept.has(variable)) changes.push(presenceChange("dropped", variable));

  return { changes: changes.sort((a, b) => b.size - a.size), ...lists, method: methodOf(rows) };
}

function rowsChange(before: number, after: number): Change[] {
  if (before === after) return [];
  const difference = signed(after - before, counted(Math.abs(after - before), "row"));
  const detail = before === 0 ? difference : `${difference}, ${relative(before, after)?.toLowerCase()}`;
  // Harmonizing a survey again should not change who is in it, so even one row is worth a look.
  const size = 0.2 + 5 * gap(before, after);
  return [
    {
      kind: "rows",
      variable: null,
      subject: "Rows",
      before: formatNumber(before),
      after: formatNumber(after),
      detail,
      size,
    },
  ];
}

function indicatorChange(name: keyof Indicators, before: number | null, after: number | null): Change[] {
  const isWage = name === "medianHourlyWage";
  const format = isWage ? amount : percent;
  const change = { kind: "indicator", variable: null, subject: indicatorTitles[name] } as const;
  const weight = headlines.includes(name) ? HEADLINE_WEIGHT : SHARE_WEIGHT;

  if (before === null || after === null) {
    if (before === after) return [];
    const show = (value: number | null): string => (value === null ? "not available" : format(value, 0));
    // Lost, it ranks with a shift of ten points; gained, with one of two.
    const size = weight * (after === null ? 0.1 : 0.02);
    return [{ ...change, before: show(before), after: show(after), detail: null, size }];
  }
  const size = weight * (isWage ? gap(before, after) / 2 : Math.abs(after - before));
  // Sorting the rows is enough to move the last digits of a weighted sum.
  const texts = size > 1e-9 ? apart(before, after, format, 3) : null;
  if (!texts) return [];
  const detail = isWage ? relative(before, after) : points(before, after, texts.extra);
  return [{ ...change, before: texts.before, after: texts.after, detail, size }];
}
