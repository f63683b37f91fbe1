import fc from "fast-check";
import { expect, test } from "vitest";
import { figuresSchema, type Indicators, type Profile, type VariableProfile } from "@/lib/core/surveys/profile";
import { compareProfiles } from "@/lib/features/quality/changes/changes";

const aVariable = (name: string, details: Partial<VariableProfile> = {}): VariableProfile => ({
  ...{ name, label: null, type: "byte", missingShare: 0, min: null, max: null, mean: null },
  ...{ percentiles: null, frequencies: null, pooled: 0 },
  ...details,
});

const aProfile = (variables: VariableProfile[], indicators: Partial<Indicators> = {}, rows = 1000): Profile => ({
  rows,
  variables,
  ...figuresSchema.parse({ indicators }),
  checks: [],
  coverage: {
    variables: [],
    icls: null,
    isco: null,
    isic: null,
    iscoDepth: null,
    isicDepth: null,
    isicSections: false,
  },
});

const coded = (...values: [value: string, count: number, label?: string][]) => ({
  frequencies: values.map(([value, count, label = null]) => ({ value, label, count })),
});

const spread = (...values: number[]) => ({ percentiles: values.map((value, i) => ({ percent: 5 + 45 * i, value })) });

// prettier-ignore
const cases: [string, Partial<VariableProfile>, Partial<VariableProfile>, [string, string, string, string | null]][] = [
  ["a type", { type: "long" }, { type: "string" }, ["retyped", "long", "string", null]],
  ["a label", {}, { label: "Sex" }, ["label", "no label", "Sex", "Variable label"]],
  ["a name's case", { name: "X" }, {}, ["label", "X", "x", "Upper or lower case of the name"]],
  ["a value label", coded(["1", 5, "Male"]), coded(["1", 5, "Man"]), ["label", "1 = Male", "1 = Man", "1 value label"]],
  ["a missing share", { missingShare: 0.1 }, { missingShare: 0.075 }, ["missing", "10.0%", "7.5%", "−2.5 percentage points"]],
  ["a few values lost", { missingShare: 0.1 }, { missingShare: 0.10002 }, ["missing", "10.000%", "10.002%", "+0.002 percentage points"]],
  ["a constant", coded(["isic_3", 9]), coded(["isic_4", 9]), ["distribution", "isic_3", "isic_4", null]],
  ["a list that grows too long", coded(["North", 6], ["South", 3]), {}, ["distribution", "2 values", "not listed", null]],
  ["a list that becomes short", {}, coded(["North", 9]), ["distribution", "not listed", "1 value", null]],
  [
    "a recoding", coded(["1", 60, "paid"], ["2", 30], ["9", 10]), coded(["1", 40, "paid"], ["2", 45], ["3", 15]),
    ["distribution", "1 (paid): 60.0%", "1 (paid): 40.0%", "At least 30.0% of the values changed. New values: 3. Removed values: 9."],
  ],
  [
    "an amount", { mean: 1200, min: 0, max: 90_000 }, { mean: 1500.26, min: 0, max: 123_456 },
    ["distribution", "mean 1,200, range 0 to 90,000", "mean 1,500, range 0 to 123,456", "+25.0%"],
  ],
  [
    "an amount with no mean or extremes", spread(10, 20, 90), spread(10, 25, 90),
    ["distribution", "median 20, range 10 (percentile 5) to 90 (percentile 95)", "median 25, range 10 (percentile 5) to 90 (percentile 95)", "+25.0%"],
  ],
  ["one edited amount, without its size", { mean: 1200 }, { mean: 1200.0031337 }, ["distribution", "mean 1,200", "nearly the same", "Up by less than 0.1%"]],
  [
    "a value that may have been pooled", coded(["A", 70], ["B", 30]), { ...coded(["A", 95]), pooled: 5 },
    ["distribution", "B: 30.0%", "B: not listed", "At least 30.0% of the values changed. New values: pooled values. No longer listed: B."],
  ],
];

test.each(cases)("%s is shown", (_, was, now, [kind, before, after, detail]) => {
  expect(compareProfiles(aProfile([aVariable("x", was)]), aProfile([aVariable("x", now)]))).toMatchObject({
    changes: [{ kind, variable: "x", subject: "x", before, after, detail, size: expect.any(Number) }],
    undecided: [],
  });
});

test("rows and indicators are shown in their own units", () => {
  const before = aProfile([], { unemployment: 0.05, employers: 0.1, medianHourlyWage: 80, industry: 0.3 }, 2000);
  const after = aProfile([], { unemployment: 0.081, medianHourlyWage: 76.5, industry: 0.3 + 1e-15 }, 1980);
  expect(compareProfiles(before, after).changes.map((c) => [c.subject, c.before, c.after, c.detail])).toEqual([
    ["Unemployment rate", "5.0%", "8.1%", "+3.1 percentage points"],
    ["Share of employers", "10.0%", "not available", null],
    ["Rows", "2,000", "1,980", "−20 rows, −1.0%"],
    ["Median hourly wage", "80", "76.5", "−4.4%"],
  ]);
});

test("what could mislead comes before housekeeping", () => {
  const sexes = (zero: string, one: string) => coded(["0", 5, zero], ["1", 5, one]);
  const before = [
    ...[aVariable("age"), aVariable("veralt", coded(["V01", 9])), aVariable("hsize", { label: "Size" })],
    ...[aVariable("male", sexes("female", "male")), aVariable("whours"), aVariable("urban"), aVariable("educy")],
  ];
  const after = [
    ...[aVariable("age"), aVariable("veralt", coded(["V02", 9])), aVariable("hsize", { label: "Members" })],
    ...[aVariable("male", sexes("Male", "Female")), aVariable("union"), aVariable("urban", { missingShare: 0.1 })],
    aVariable("educy", { type: "int" }),
  ];
  const { changes, undecided } = compareProfiles(
    aProfile(before, { employment: 0.6 }),
    aProfile(after, { employment: 0.5 }),
  );
  expect(changes.map(({ subject, kind }) => `${subject} ${kind}`)).toEqual([
    ...["Employment rate indicator", "whours dropped", "male label", "union added", "urban missing", "hsize label"],
    ...["veralt distribution", "educy retyped"],
  ]);
  expect(undecided).toEqual(["age"]);
});

test("when rows come or go, shifts too small to show are folded away, but a new code is not", () => {
  const before = [aVariable("a", { missingShare: 0.1, mean: 30.001 }), aVariable("b", coded(["1", 100_000]))];
  const after = [
    aVariable("a", { missingShare: 0.1001, mean: 30.002 }),
    aVariable("b", coded(["1", 100_000], ["9", 1])),
  ];
  const { changes, undecided } = compareProfiles(aProfile(before), aProfile(after, {}, 1001));
  expect(undecided).toEqual(["a"]);
  expect(changes[1].detail).toContain("New values: 9.");
});

const shares = fc.integer({ min: 0, max: 4 }).map((n) => n / 4);
const amounts = fc.option(fc.constantFrom(0, -3, 1e-9, 2.5, 1e300));
const frequency = fc.record({
  value: fc.constantFrom("1", "2", "3"),
  label: fc.option(fc.constantFrom("a", "b")),
  count: fc.integer({ min: 1, max: 9 }),
});
const variable = fc.record({
  ...{
    name: fc.constantFrom("a", "A", "b", "c"),
    label: fc.option(fc.constant("x")),
    type: fc.constantFrom("byte", "string"),
  },
  ...{ missingShare: shares, min: amounts, max: amounts, mean: amounts, pooled: fc.nat(1) },
  percentiles: fc.constantFrom(null, spread(1, 2, 3).percentiles, spread(1, 3).percentiles),
  frequencies: fc.option(fc.uniqueArray(frequency, { selector: ({ value }) => value, minLength: 1 })),
});
const profiles = fc
  .tuple(
    fc.uniqueArray(variable, { selector: ({ name }) => name }),
    fc.record({ employment: fc.option(shares), medianHourlyWage: amounts }),
    fc.nat(3),
  )
  .map((parts) => aProfile(...parts));

test("a profile does not differ from itself, but that does not make a variable unchanged", () => {
  const property = fc.property(profiles, (profile) => {
    expect(compareProfiles(profile, profile)).toMatchObject({
      changes: [],
      unchanged: [],
      undecided: profile.variables.map(({ name }) => name),
    });
  });
  fc.assert(property, { seed: 1 });
});

test("every variable is either changed or undecided, and each change is readable and in order", () => {
  const property = fc.property(profiles, profiles, (before, after) => {
    const { changes, undecided } = compareProfiles(before, after);
    for (const { name } of after.variables) {
      expect(changes.some(({ subject }) => subject === name)).toBe(!undecided.includes(name));
    }
    for (const [i, change] of changes.entries()) {
      expect(change.before).not.toBe(change.after);
      expect(JSON.stringify(change)).not.toMatch(/NaN|Infinity|undefined/);
      expect(change.size).toBeGreaterThan(0);
      expect(change.size).toBeLessThanOrEqual(changes[i - 1]?.size ?? Infinity);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
