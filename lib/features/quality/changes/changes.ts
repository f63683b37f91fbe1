import { groupBy } from "@/lib/base/collections";
import { counted, formatNumber } from "@/lib/base/format";
import { indicatorTitles, type Indicators, type Profile, type VariableProfile } from "@/lib/core/surveys/profile";
import { gap, type Change } from "./change";
import { presenceChange, variableChanges } from "./variable-changes";
import { amount, apart, percent, points, relative, signed } from "./wording";

export type { Change };

/** A point of a headline rate weighs as much as a fifth of a variable's values changing. */
const HEADLINE_WEIGHT = 20;
const SHARE_WEIGHT = 5;
const headlines: readonly string[] = ["participation", "unemployment", "employment"];

/** What differs between two revisions, largest first, and the variables of both in which nothing does. */
export function compareProfiles(before: Profile, after: Profile): { changes: Change[]; unchanged: string[] } {
  const names = Object.keys(indicatorTitles) as (keyof Indicators)[];
  const changes = [
    ...rowsChange(before.rows, after.rows),
    ...names.flatMap((name) => indicatorChange(name, before.indicators[name], after.indicators[name])),
  ];
  const unchanged: string[] = [];

  const earlier = counterparts(before.variables, after.variables);
  for (const variable of after.variables) {
    const was = earlier.get(variable);
    const found = was
      ? variableChanges(was, variable, before.rows === after.rows)
      : [presenceChange("added", variable)];
    if (found.length === 0) unchanged.push(variable.name);
    changes.push(...found);
  }
  const kept = new Set(earlier.values());
  for (const variable of before.variables) if (!kept.has(variable)) changes.push(presenceChange("dropped", variable));

  return { changes: changes.sort((a, b) => b.size - a.size), unchanged };
}

/** The earlier variable of each later one: of the same name, or else of the same name in another case. */
function counterparts(before: VariableProfile[], after: VariableProfile[]): Map<VariableProfile, VariableProfile> {
  const pairs = new Map<VariableProfile, VariableProfile>();
  for (const keyOf of [(name: string) => name, (name: string) => name.toLowerCase()]) {
    const taken = new Set(pairs.values());
    const free = groupBy(
      before.filter((variable) => !taken.has(variable)),
      ({ name }) => keyOf(name),
    );
    for (const variable of after) {
      const match = pairs.has(variable) ? undefined : free.get(keyOf(variable.name))?.shift();
      if (match) pairs.set(variable, match);
    }
  }
  return pairs;
}

function rowsChange(before: number, after: number): Change[] {
  if (before === after) return [];
  const difference = signed(after - before, counted(Math.abs(after - before), "row"));
  const detail = before === 0 ? difference : `${difference}, ${relative(before, after)?.toLowerCase()}`;
  // Harmonizing a survey again should not change who is in it, so even one row deserves attention.
  const size = 0.2 + 5 * gap(before, after);
  return [{ kind: "rows", subject: "Rows", before: formatNumber(before), after: formatNumber(after), detail, size }];
}

function indicatorChange(name: keyof Indicators, before: number | null, after: number | null): Change[] {
  const isWage = name === "medianHourlyWage";
  const format = isWage ? amount : percent;
  const change = { kind: "indicator", subject: indicatorTitles[name] } as const;
  const weight = headlines.includes(name) ? HEADLINE_WEIGHT : SHARE_WEIGHT;

  if (before === null || after === null) {
    if (before === after) return [];
    const show = (value: number | null): string => (value === null ? "not available" : format(value, 0));
    // Losing an indicator ranks like a change of ten points, and gaining one like a change of two.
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
