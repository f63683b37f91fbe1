import fc from "fast-check";
import { expect, test } from "vitest";
import { groupBy } from "@/lib/base/collections";
import { TOO_LARGE } from "@/lib/features/quality/checks/survey";
import { Column } from "@/lib/features/quality/profile/column";
import { HouseholdSummary } from "@/lib/features/quality/profile/households";
import { limits } from "@/lib/features/quality/profile/limits";
import { Masks } from "@/lib/features/quality/profile/masks";
import { RowGroup } from "@/lib/features/quality/profile/row-group";
import { columnOfValues } from "@/lib/formats/parquet/column";

const types = {
  hhid: "string",
  weight: "double",
  psu: "integer",
  strata: "float",
  ssu: "string",
  hsize: "byte",
  relationharm: "byte",
} as const;

function householdsOf(groups, most = limits.households) {
  const summary = new HouseholdSummary(groups.flat().length, { ...limits, households: most });
  for (const rows of groups) {
    const columns = Object.entries(types).map(
      ([name, type]) =>
        [
          name,
          new Column(
            columnOfValues(
              type,
              rows.map((row) => row[name] ?? (type === "string" ? "" : null)),
            ),
          ),
        ] as const,
    );
    summary.add(new RowGroup(new Masks(rows.length), new Map(columns)), null);
  }
  return summary.households();
}

/** Mostly the first, so that some households agree. */
const mostly = (...values) =>
  fc.oneof({ arbitrary: fc.constant(values[0]), weight: 4 }, fc.constantFrom(...values, null));

const member = fc.record({
  // A float could not tell these apart.
  weight: mostly(1, 1 + 2 ** -40),
  psu: mostly(2 ** 24, 2 ** 24 + 1),
  strata: mostly(0, -0, 0.5),
  ssu: mostly("01", "1"),
  hsize: mostly(2, 1, 3),
  relationharm: fc.constantFrom(1, 2, null),
});

// A household's members may come in several runs, and in several row groups.
const run = fc
  .tuple(fc.option(fc.nat(90).map(String)), fc.array(member, { minLength: 1, maxLength: 3 }))
  .map(([hhid, members]) => members.map((one) => ({ ...one, hhid })));
const group = fc.array(run, { minLength: 1, maxLength: 70, size: "max" }).map((runs) => runs.flat());

test("households are counted as a look at each one's members would count them", () => {
  fc.assert(
    fc.property(fc.array(group, { minLength: 1, maxLength: 3 }), (groups) => {
      const homes = [
        ...groupBy(
          groups.flat().filter(({ hhid }) => hhid !== null),
          ({ hhid }) => hhid,
        ).values(),
      ];
      const valuesOf = (members, name) =>
        [...new Set(members.map((one) => one[name]))].filter((value) => value !== null);
      function count(test) {
        const found = homes.filter(test);
        return { households: found.length, rows: found.flat().length };
      }

      const households = householdsOf(groups);
      for (const name of ["weight", "psu", "strata", "ssu", "hsize"]) {
        expect(households.having([name])).toEqual(count((members) => valuesOf(members, name).length > 0));
        expect(households.varyingIn([name])).toEqual(count((members) => valuesOf(members, name).length > 1));
      }
      expect(households.withWrongSize()).toEqual(
        count((members) => valuesOf(members, "hsize").some((size) => size !== members.length)),
      );
      const heads = (members) => members.filter(({ relationharm }) => relationharm === 1).length;
      expect(households.withoutOneHead()).toEqual(
        count((members) => valuesOf(members, "relationharm").length > 0 && heads(members) !== 1),
      );
    }),
    { seed: 20, numRuns: 150 },
  );
});

test.each([
  ["in order", "1234"],
  ["out of order", "4321"],
])("one household too many gives no counts, %s", (_, hhids) => {
  const rows = [...hhids].map((hhid) => ({ hhid, weight: 1 }));
  expect(householdsOf([rows], 4).having(["weight"])).toEqual({ households: 4, rows: 4 });
  expect(householdsOf([rows], 3)).toBe(TOO_LARGE);
});
