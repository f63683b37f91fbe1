import fc from "fast-check";
import { expect, test } from "vitest";
import { everyone, is } from "@/lib/features/quality/checks/rows";
import { Column } from "@/lib/features/quality/profile/column";
import { Masks } from "@/lib/features/quality/profile/masks";
import { RowGroup } from "@/lib/features/quality/profile/row-group";
import { strataOf, stratumByRow, sumOf } from "@/lib/features/quality/profile/strata";
import { hourly, Wages } from "@/lib/features/quality/profile/wages";
import { columnOfValues } from "@/lib/formats/parquet/column";
import { profileRows } from "./survey-file";

const HOURLY = 9;

const person = fc.record({
  // Ties, and doubles that differ in any of their bits.
  wage_no_compen: fc.oneof(
    fc.integer({ min: -1, max: 6 }),
    fc.double({ min: 1e-9, max: 1e9, noNaN: true }),
    fc.nat(5000).map((n) => 1 + n * 2 ** -52),
    fc.constant(null),
  ),
  unitwage: fc.constant(HOURLY),
  weight: fc.integer({ min: 0, max: 3 }),
  male: fc.constantFrom(0, 1, null),
  occup: fc.constantFrom(1, 2),
});

/** With whole weights, a person counts as so many people. The percentile of those is Stata's. */
function percentileOf(people, percent) {
  const wages = people
    .flatMap(({ wage_no_compen, weight }) => Array(weight).fill(wage_no_compen))
    .sort((a, b) => a - b);
  const place = (wages.length * percent) / 100;
  if (wages.length === 0) return null;
  return Number.isInteger(place) ? (wages[place - 1] + wages[place]) / 2 : wages[Math.floor(place)];
}

test("the percentiles and totals of any earners are those of a sorted list, across row groups", () => {
  const groups = fc.array(fc.array(person, { minLength: 1, maxLength: 60, size: "max" }), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(groups, fc.constantFrom(1, 25, 50, 90, 99), (groups, percent) => {
      const wages = new Wages(everyone, hourly, groups.flat().length);
      const ofManagers = wages.follow(is("occup", 1));
      for (const rows of groups) {
        const columns = Object.keys(rows[0]).map(
          (name) =>
            [
              name,
              new Column(
                columnOfValues(
                  "double",
                  rows.map((row) => row[name]),
                ),
              ),
            ] as const,
        );
        const group = new RowGroup(new Masks(rows.length), new Map(columns));
        wages.add(group, stratumByRow(group).codes);
      }

      const [all, earners] = [wages.ranked(), groups.flat().filter((one) => one.wage_no_compen > 0 && one.weight > 0)];
      for (const [ranking, people] of [
        [all, earners],
        [ofManagers(all), earners.filter(({ occup }) => occup === 1)],
        [all.inStrata(strataOf.women), earners.filter(({ male }) => male === 0)],
        [all.between(2, 5), earners.filter(({ wage_no_compen }) => wage_no_compen >= 2 && wage_no_compen <= 5)],
      ]) {
        expect(ranking.size).toBe(people.length);
        expect(ranking.percentile(percent, () => true)).toBe(percentileOf(people, percent));
        const men = people.filter(({ male }) => male === 1);
        const clamped = men.reduce((sum, one) => sum + Math.min(Math.max(one.wage_no_compen, 2), 5) * one.weight, 0);
        expect(sumOf(ranking.tally(2, 5).sums, strataOf.men)).toBeCloseTo(clamped, 9);
      }
    }),
    { seed: 20, numRuns: 200 },
  );
});

test("weights that are too large to add up give no mean wage", async () => {
  const earner = { age: 30, lstatus: 1, empstat: 1, unitwage: HOURLY, weight: 8e307 };
  const { distributions } = await profileRows(
    Array.from({ length: 40 }, (_, i) => ({ ...earner, wage_no_compen: 1 + i })),
  );
  expect(distributions.hourlyWage).toMatchObject({ percentiles: [], mean: null });
});
