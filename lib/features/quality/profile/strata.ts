import { recordOf } from "@/lib/base/collections";
import { groupNames, type GroupName } from "@/lib/core/surveys/figure-names";
import { ages } from "@/lib/features/quality/checks/groups";
import { is, type Rows } from "@/lib/features/quality/checks/rows";
import type { Masks } from "./masks";
import type { RowGroup } from "./row-group";

// Sex, area and youth cut a survey into 18 strata. Each group is some of them, and so is the difference of any groups.

export type Subject = "everybody" | GroupName;
export const subjects: readonly Subject[] = ["everybody", ...groupNames];

/** Some strata, a bit for each. */
export type Strata = number;

export const STRATA = 18;

/** A stratum's number has a digit in base 3 for each variable. The digit is 0 for those in none of its groups. */
export const groups: Record<GroupName, { rows: Rows; place: number; digit: number }> = {
  women: { rows: is("male", 0), place: 1, digit: 1 },
  men: { rows: is("male", 1), place: 1, digit: 2 },
  urban: { rows: is("urban", 1), place: 3, digit: 1 },
  rural: { rows: is("urban", 0), place: 3, digit: 2 },
  youth: { rows: ages.youth.rows, place: 9, digit: 1 },
};

export const stratumByRow = (group: RowGroup): ReturnType<Masks["codesFrom"]> =>
  group.masks.codesFrom(
    Object.values(groups).map(({ rows, place, digit }) => ({ mask: group.choose(rows), amount: place * digit })),
  );

export const includes = (strata: Strata, stratum: number): boolean => ((strata >>> stratum) & 1) === 1;

function strataWhere(test: (stratum: number) => boolean): Strata {
  let strata = 0;
  for (let stratum = 0; stratum < STRATA; stratum++) if (test(stratum)) strata |= 1 << stratum;
  return strata;
}

export const strataOf = recordOf(subjects, (subject) =>
  strataWhere(
    (stratum) => subject === "everybody" || Math.floor(stratum / groups[subject].place) % 3 === groups[subject].digit,
  ),
);

/** A number for each stratum. */
export const byStratum = (): Float64Array => new Float64Array(STRATA);

export function sumOf(values: Float64Array, strata: Strata): number {
  let sum = 0;
  for (let bits = strata; bits !== 0; bits &= bits - 1) sum += values[31 - Math.clz32(bits & -bits)]!;
  return sum;
}

const signings = (length: number): number[][] =>
  length === 0 ? [[]] : signings(length - 1).flatMap((signs) => [0, 1, -1].map((sign) => [...signs, sign]));

/** For each subject, every way to add earlier ones to it or take them from it, with the strata that do not cancel. */
const differences = subjects.map((_, last) =>
  signings(last).map((earlier) => {
    const signs = [...earlier, 1];
    const total = (stratum: number): number =>
      signs.reduce((sum, sign, i) => (includes(strataOf[subjects[i]!], stratum) ? sum + sign : sum), 0);
    const uses = earlier.reduce((bits, sign, i) => bits | (Math.abs(sign) << i), 0);
    return { uses, left: strataWhere((stratum) => total(stratum) !== 0) };
  }),
);

/**
 * The candidates that may be shown together. Everybody less women less men is those of unknown sex, for one, so a
 * group is left out if any sum or difference of it and those before it is of people who are not safe to speak of.
 */
export function showable(candidates: readonly Subject[], isSafe: (strata: Strata) => boolean): Subject[] {
  let shown = 0;
  for (const [i, subject] of subjects.entries()) {
    if (!candidates.includes(subject)) continue;
    if (differences[i]!.every(({ uses, left }) => (uses & ~shown) !== 0 || isSafe(left))) shown |= 1 << i;
  }
  return subjects.filter((_, i) => includes(shown, i));
}
