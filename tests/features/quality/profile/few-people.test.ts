import fc from "fast-check";
import { expect, test } from "vitest";
import { dictionaryText, showsTooFew } from "@/lib/core/catalog-record/data-dictionary";
import { describeVariable } from "@/lib/features/publishing/catalog-record/describe-variable";
import { compareProfiles } from "@/lib/features/quality/changes/changes";
import { columnsOf, profileColumns, profileRows, resultOf, variableOf, type Row } from "./survey-file";

// The rule: store and show no value, area, label or extreme that fewer than 10 people have.

const MARKERS = /Hamlet|Rare|Unused|Secret|7654321|7,654,321|4242|31337|0\.00123/;
const valueLabels = { 1: "Married", 2: "Single", 4242: "Rare code", 77: "Unused label" };

/** What only the few have. */
const marks: Row[] = [
  { subnatid1: "Hamlet" },
  { gaul_adm1_code: 31337 },
  { marital: 4242 },
  { educy: 4242 },
  { wage_no_compen: 7654321 },
  { wage_no_compen: 0.00123 },
  { wage_total: 7654321 },
  { laborincome: 7654321 },
  { icls_v: "Rare" },
];

const somebody = fc.record({
  subnatid1: fc.constantFrom("North", "South"),
  gaul_adm1_code: fc.constantFrom(11, 12),
  male: fc.constantFrom(0, 1, 1, 1),
  marital: fc.constantFrom(1, 2),
  educy: fc.integer({ min: 5, max: 7 }),
  age: fc.integer({ min: 15, max: 70 }),
  weight: fc.integer({ min: 1, max: 50 }),
  wage_no_compen: fc.integer({ min: 800, max: 240_000 }).map((n) => n / 8),
  laborincome: fc.constant(0),
});

const surveys = fc.record({
  many: fc.array(fc.noBias(somebody), { maxLength: 150, size: "max" }),
  few: fc.array(fc.tuple(somebody, fc.subarray(marks, { minLength: 1 })), { minLength: 1, maxLength: 9 }),
  visits: fc.constantFrom(1, 1, 4, 12),
  panel: fc.boolean(),
});

const rowsOf = (people: Row[], visits: number): Row[] =>
  people.flatMap((person, i) =>
    Array.from({ length: visits }, (_, visit) => ({
      ...{ pid: `Secret ${i}`, psu: 31337, clinic: 4242, visit_no: visit + 1, lstatus: 1, empstat: 1, unitwage: 9 },
      ...person,
    })),
  );

const profileOf = (rows: Row[], panel: boolean) =>
  profileColumns(
    columnsOf(rows).map((column) => (/marital|clinic/.test(column.name) ? { ...column, valueLabels } : column)),
    { about: { panel } },
  );

test("nothing that is stored, compared or published has fewer than ten people behind it", async () => {
  const property = fc.asyncProperty(surveys, async ({ many, few, visits, panel }) => {
    const marked = few.map(([person, own]) => Object.assign({}, person, ...own));
    const rows = rowsOf([...many, ...marked], visits);
    const profile = await profileOf(rows, panel);
    const before = await profileOf(rowsOf([...many, ...few.map(([person]) => person)], visits), panel);
    const variables = profile.variables.map((variable) => describeVariable(variable, profile.rows));
    const dictionary = dictionaryText({ name: "F", rows: profile.rows, variables }, "Official Use");

    const shown = [profile, compareProfiles(before, profile), compareProfiles(profile, before), JSON.parse(dictionary)];
    // The digits of a fraction can spell a marker by chance.
    const text = JSON.stringify(shown, (_, value) => (value % 1 ? Number(value.toFixed(5)) : value));
    expect(text.replace(/\.(?!00123)\d+/g, "")).not.toMatch(MARKERS);
    expect(showsTooFew(dictionary)).toBe(false);

    const people = (name: string, has: (value) => boolean) =>
      new Set(rows.filter((row) => row[name] !== undefined && has(row[name])).map(({ pid }) => pid)).size;
    const behind = (name: string, figure: number) =>
      Math.min(
        people(name, (value) => value <= figure),
        people(name, (value) => value >= figure),
      );
    for (const { name, min, max, mean, percentiles, frequencies } of profile.variables) {
      const values = [min, max, ...(frequencies ?? []).map(({ value }) => value)].filter((value) => value !== null);
      const counts = [
        ...values.map((shown) => people(name, (value) => String(value) === String(shown))),
        ...(percentiles ?? []).map(({ value }) => behind(name, value)),
        ...(mean === null ? [] : [people(name, () => true)]),
      ];
      expect(Math.min(...counts), name).toBeGreaterThanOrEqual(10);
    }
    // Where everybody else has nothing, the mean is the sum of what the few have.
    if (marked.some(({ laborincome }) => laborincome > 0)) expect(variableOf(profile, "laborincome").mean).toBeNull();

    const { medianHourlyWage, employment } = profile.indicators;
    if (medianHourlyWage !== null) expect(behind("wage_no_compen", medianHourlyWage)).toBeGreaterThanOrEqual(10);
    if (many.length + few.length < 10) {
      expect(employment).toBeNull();
      const weighted = profile.checks.filter(({ rowsAffected }) => rowsAffected === null);
      expect(weighted.filter(({ observed }) => /%/.test(observed))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 10, numRuns: 60 });
});

const times = (count: number, row: Row): Row[] => Array.from({ length: count }, () => row);
const listed = async (name: string, ...groups: [value: string | number, people: number][]) => {
  const profile = await profileRows(groups.flatMap(([value, people]) => times(people, { [name]: value })));
  const { frequencies, pooled, min, max, mean } = variableOf(profile, name);
  return { values: frequencies?.map(({ value }) => value), pooled, figures: [min, max, mean] };
};

test("ten people are enough, and nine are pooled", async () => {
  expect(await listed("subnatid1", ["A", 10], ["B", 9], ["C", 1])).toMatchObject({ values: ["A"], pooled: 10 });
  expect(await listed("male", [0, 10], [1, 30])).toEqual({ values: ["0", "1"], pooled: 0, figures: [0, 1, 0.75] });
});

test("a pooled value cannot be worked out from the mean", async () => {
  expect(await listed("educy", [6, 50], [23, 1])).toEqual({ values: ["6"], pooled: 1, figures: [null, null, null] });
});

test("nor from being the only code left", async () => {
  const found = await listed("lstatus", [1, 50], [2, 3], [3, 20]);
  expect(found).toEqual({ values: ["1"], pooled: 23, figures: [null, null, null] });
});

test("a mean that is mostly one person's answer is not given", async () => {
  const wages = Array.from({ length: 50 }, (_, i): [number, number] => [100 + i, 1]);
  expect((await listed("wage_total", ...wages)).figures).toEqual([null, null, 124.5]);
  expect((await listed("wage_total", ...wages, [1e7, 1])).figures).toEqual([null, null, null]);
});

test("the visits of one person are not ten people, even without identifiers", async () => {
  const visits = Array.from({ length: 12 }, (_, visit_no) => ({ visit_no, subnatid1: "Hamlet" }));
  expect(JSON.stringify(await profileRows(visits, { about: { panel: true } }))).not.toContain("Hamlet");
});

test("a range is given by the outermost percentiles that ten people reach, in round numbers", async () => {
  const percentiles = async (people: number) => {
    const rows = Array.from({ length: people }, (_, i) => ({ wage_total: 10_001 + 100 * i }));
    return variableOf(await profileRows(rows), "wage_total").percentiles?.map(({ percent, value }) => [percent, value]);
  };
  expect(await percentiles(9)).toBeUndefined();
  // prettier-ignore
  expect(await percentiles(100)).toEqual([[10, 11_000], [25, 12_400], [50, 14_900], [75, 17_400], [90, 18_900]]);
  expect((await percentiles(1000))?.map(([percent]) => percent)).toEqual([1, 5, 10, 25, 50, 75, 90, 95, 99]);
});

test("a rate or a share needs ten people with a weight in its group", async () => {
  const young = { age: 20, lstatus: 3, weight: 1 };
  const [nine, ten] = await Promise.all(
    [0, 1].map((weight) => profileRows([...times(9, young), { ...young, weight }])),
  );
  expect([nine.indicators.participation, ten.indicators.participation]).toEqual([null, 0]);
  expect([nine, ten].map((profile) => resultOf(profile, "youth-inactive").status)).toEqual(["not-checked", "passed"]);
});
