import { counterparts } from "@/lib/features/quality/changes/counterparts";
import type { RowComparison } from "@/lib/core/surveys/row-comparison";
import { limits as profileLimits } from "@/lib/features/quality/profile/limits";
import { define } from "@/lib/features/quality/profile/profile-file";
import { matchPeople } from "./match-people";
import { Pair, type Side } from "./pair";
import { comparePeople, type Found } from "./person-by-person";
import type { Table } from "./table";
import { changedLabels, shownMoves } from "./what-may-be-shown";
import { compareWithoutPid } from "./without-pid";

/** `heldValues` take 8 bytes each. */
export const usualLimits = { ...profileLimits, heldValues: 12_000_000 };

/** Compares the variables that both files have. Two surveys have different people, even where their pids are equal. */
export async function compareTables(
  tables: Record<Side, Table>,
  { isOneSurvey, limits = usualLimits }: { isOneSurvey: boolean; limits?: typeof usualLimits },
): Promise<RowComparison> {
  const earlier = counterparts(tables.before.variables, tables.after.variables);
  const definitions = define(tables.after.variables);
  const pairs = tables.after.variables.flatMap((variable, i) => {
    const was = earlier.get(variable);
    return was ? new Pair(was, variable, definitions[i] ?? null) : [];
  });

  const { match, isEnough } = await matchPeople(tables, pairs, limits);
  const describe = (found: Found[]): RowComparison["variables"] =>
    found.map(({ cells, ...counts }, i) => ({
      name: pairs[i]!.after.name,
      ...counts,
      moves: shownMoves(pairs[i]!, cells, isEnough),
      labels: changedLabels(pairs[i]!, isEnough),
    }));

  if (isOneSurvey && typeof match !== "string") {
    const { earlierRows, ...people } = match;
    return { people, variables: describe(await comparePeople(tables, pairs, earlierRows, limits.heldValues)) };
  }
  const { found, isShuffled } = await compareWithoutPid(tables, pairs);
  const obstacle = isOneSurvey && typeof match === "string" ? match : "other-survey";
  return { people: { obstacle, isShuffled }, variables: describe(found) };
}
