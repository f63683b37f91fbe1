import { counted, formatNumber } from "@/lib/base/format";
import { MIN_PEOPLE } from "@/lib/core/surveys/enough-people";
import type { Profile, VariableProfile } from "@/lib/core/surveys/profile";
import { gap, type Change, type Changes } from "./change";
import { counterparts } from "./counterparts";
import { figureChanges } from "./figure-changes";
import { methodOf, peopleChanges, valuesChange } from "./row-changes";
import type { RowComparison } from "@/lib/core/surveys/row-comparison";
import { presenceChange, variableChanges } from "./variable-changes";
import { relative, signed } from "./wording";

export type { Change };

const BEHIND_FIGURES =
  /^(weight|age|male|urban|(lstatus|empstat|industrycat4|wage_no_compen|unitwage|whours)(_year)?)$/i;

/** What differs between two revisions. Without `rows`, no variable is known to be unchanged. */
export function compareProfiles(before: Profile, after: Profile, rows: RowComparison | null = null): Changes {
  const isMatched = rows !== null && "by" in rows.people;
  const changes = [
    ...(isMatched ? [] : rowsChange(before.rows, after.rows)),
    ...(rows ? peopleChanges(rows) : []),
    ...(areFewChanged(before, after, rows) ? [] : figureChanges(before, after)),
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
    lists[found?.values === "same" && found.labels !== null ? "unchanged" : "undecided"].push(variable.name);
    if (was?.type !== variable.type) lists.retyped.push(variable.name);
  }
  const kept = new Set(earlier.values());
  for (const variable of before.variables) if (!kept.has(variable)) changes.push(presenceChange("dropped", variable));

  return { changes: changes.sort((a, b) => b.size - a.size), ...lists, method: methodOf(rows) };
}

/** With nobody changed, figures differ only by rounding. With a few, they would tell those people's weights and groups. */
function areFewChanged(before: Profile, after: Profile, rows: RowComparison | null): boolean {
  if (!rows) return false;
  const compared = new Set(rows.variables.map(({ name }) => name.toLowerCase()));
  const isCompared = ({ name }: VariableProfile): boolean => compared.has(name.toLowerCase());
  if (![...before.variables, ...after.variables].filter(({ name }) => BEHIND_FIGURES.test(name)).every(isCompared))
    return false;

  const behind = rows.variables.filter(({ name }) => BEHIND_FIGURES.test(name));
  if (!("by" in rows.people))
    return before.rows === after.rows && !rows.people.isShuffled && behind.every(({ values }) => values === "same");
  const counts = [rows.people.came, rows.people.left, ...behind.map(({ changed }) => changed)];
  return counts.every((count) => count < MIN_PEOPLE);
}

const FIGURES_AMONG_LARGEST = 2;

/** One edit moves many figures, and they must not push out the variable that was edited. */
export function largestChanges(changes: Change[], most: number): Change[] {
  const figures = changes.filter(({ kind }) => kind === "indicator");
  const room = Math.max(FIGURES_AMONG_LARGEST, most - (changes.length - figures.length));
  return changes.filter((change) => figures.indexOf(change) < room).slice(0, most);
}

function rowsChange(before: number, after: number): Change[] {
  if (before === after) return [];
  const difference = signed(after - before, counted(Math.abs(after - before), "row"));
  const detail = before === 0 ? difference : `${difference}, ${relative(before, after)?.toLowerCase()}`;
  // Harmonizing a survey again should not change who is in it, so even one row deserves attention.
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
