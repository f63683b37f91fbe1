import { describe, expect, test } from "vitest";
import { allChecks } from "@/lib/features/quality/checks/registry";
import { errorsOf, faultKey, resultKey } from "@/lib/features/quality/checks/results";
import { profileRows, resultOf, type Row } from "@/tests/features/quality/profile/survey-file";

const many = (count: number, make: (i: number) => Row) => Array.from({ length: count }, (_, i) => make(i));
const check = async (id: string, rows: Row[], options?) => resultOf(await profileRows(rows, options), id);
/** Evenly spread from 0 to 1, in no order. */
const spread = (i: number) => (i * 0.618034) % 1;

describe("errors", () => {
  const people = (change: (i: number) => Row) => many(100, (i) => ({ pid: `P${i}`, weight: 50, ...change(i) }));
  const errorsIn = async (rows, options?) => errorsOf((await profileRows(rows, options)).checks);

  test("are a short list", () => {
    const ids = allChecks.filter(({ severity }) => severity === "error").map(({ id }) => id);
    expect(ids.sort()).toEqual(["headline-codes", "pid-filled", "pid-unique", "value-labels", "weights"]);
  });

  // prettier-ignore
  test.each<[string, (i: number) => Row, Record<string, number>]>([
    ["a file with little else has none", () => ({}), {}],
    ["an empty pid", () => ({ pid: "" }), { "pid-filled": 100 }],
    ["a pid of spaces or a dot", (i) => (i < 2 ? { pid: [" ", "."][i] } : {}), { "pid-filled": 2 }],
    ["three in a hundred without a weight", (i) => (i < 3 ? { weight: null } : {}), {}],
    ["four, missing or zero", (i) => (i < 4 ? { weight: i % 2 ? null : 0 } : {}), { weights: 4 }],
    ["one negative weight, with the zero counted", (i) => (i < 2 ? { weight: -i } : {}), { weights: 2 }],
    ["a negative quarterly weight", (i) => ({ weight_q: i - 1 }), { weights: 1 }],
    ["a code of the 12-month recall", (i) => ({ industrycat4_year: i ? 1 : 5 }), { "headline-codes": 1 }],
    ["999 for an age that is not known", (i) => ({ age: i ? 30.5 : 999 }), { "headline-codes": 1 }],
    ["a code that no figure uses", () => ({ marital: 9, empstat_2: 9, whours: 100 }), {}],
  ])("%s", async (_, change, expected) => {
    const errors = await errorsIn(people(change));
    expect(Object.fromEntries(errors.map(({ id, rowsAffected }) => [id, rowsAffected]))).toEqual(expected);
  });

  test("what is absent or cannot be checked is not sound", async () => {
    expect((await errorsIn([{ age: 1 }])).map(({ id }) => id)).toEqual(["weights", "pid-filled"]);
    expect(
      await errorsIn(
        people(() => ({})),
        { limits: { people: 2 } },
      ),
    ).toMatchObject([{ faults: ["pid:unchecked"] }]);
  });

  test.each([false, true])("pids that do not fit in memory are compared in parts (panel: %s)", async (panel) => {
    const options = { about: { panel }, limits: { people: 40 } };
    expect(
      await errorsIn(
        people(() => ({ wave: "1" })),
        options,
      ),
    ).toEqual([]);
    const repeated = people((i) => ({ pid: `P${i % 97}`, wave: i === 99 ? "2" : "1" }));
    expect(await errorsIn(repeated, options)).toMatchObject([{ id: "pid-unique", rowsAffected: panel ? 4 : 6 }]);
  });

  test("the same fault has the same key, and the same size too for the same result", async () => {
    const errorWith = async (name, rows) => (await errorsIn(people((i) => ({ [name]: i < rows ? 7 : 1 }))))[0];
    const [one, larger, other] = [await errorWith("male", 2), await errorWith("male", 3), await errorWith("urban", 2)];
    expect(resultKey({ ...one, observed: "Other words." })).toBe(resultKey(one));
    expect([faultKey(larger), faultKey(other)].map((key) => key === faultKey(one))).toEqual([true, false]);
    expect(resultKey(larger)).not.toBe(resultKey(one));
  });
});

describe("weights on another scale", () => {
  const survey = (factor: (row: Row, i: number) => number) =>
    many(1200, (i) => {
      const row = { wave: `Q${i % 4}`, subnatid1: `Area ${i % 25}`, urban: Number(i % 3 === 0) };
      return { ...row, weight: (50 + 100 * spread(i)) * factor(row, i) };
    });

  // prettier-ignore
  test.each<[string, (row: Row, i: number) => number, string[] | undefined, number]>([
    ["none", () => 1, undefined, 0],
    ["areas that differ little by little", (_, i) => 1.2 ** (i % 25), undefined, 0],
    ["a quarter that was not divided by four", ({ wave }) => (wave === "Q1" ? 4 : 1), ["weight", "wave"], 300],
    ["half of the waves", ({ wave }) => (wave > "Q1" ? 0.01 : 1), ["weight", "wave"], 600],
    ["one area", ({ subnatid1 }) => (subnatid1 === "Area 3" ? 100 : 1), ["weight", "subnatid1"], 48],
    ["towns", ({ urban }) => (urban ? 10 : 1), ["weight", "urban"], 400],
    ["rows that no variable marks", (_, i) => (i < 300 ? 1000 : 1), ["weight"], 300],
  ])("%s", async (_, factor, faults, rows) => {
    const result = await check("weight-scale", survey(factor));
    expect([result.faults, result.rowsAffected]).toEqual([faults, rows]);
  });

  test("a small round may stand for as many people as a large one", async () => {
    const rows = many(600, (i) => (i < 100 ? { wave: "1", weight: 500 } : { wave: "2", weight: 100 }));
    expect((await check("weight-scale", rows)).status).toBe("passed");
  });

  test("the weight of a few people is not told", async () => {
    const { observed } = await check(
      "weight-scale",
      survey((_, i) => (i === 0 ? 1e5 : 1)),
    );
    expect(observed).toMatch(/weight is many times larger/);
    expect(observed).not.toMatch(/about/);
  });

  test.each([1, 0.001, 1e9])("weights of %d are no population", async (weight) => {
    expect(
      (
        await check(
          "weighted-population",
          many(20, () => ({ weight })),
        )
      ).status,
    ).toBe("flagged");
  });
});

describe('codes for "not reported"', () => {
  const pay = (i: number) => Math.round(500 * 40 ** spread(i));
  const among = (name, value, rows, usual = pay) => many(800, (i) => ({ [name]: i < rows ? value : usual(i) }));
  const upTo = (most: number) => (i: number) => 1 + Math.floor(most * spread(i));

  // prettier-ignore
  test.each<[string, number, number, ((i: number) => number)?]>([
    ["wage_no_compen", 99_999, 100], ["wage_total_2_year", 9998, 30], ["laborincome", 999_999, 1], ["linc_nc", -9, 1],
    ["wage_no_compen", 999, 40], ["wage_total", 8_888_888, 3], ["wage_total", Math.fround(9999.99), 20], ["wage_total", 1e9, 5],
    ["whours", 999, 1, upTo(60)], ["whours_2", 99, 2, upTo(80)], ["wmonths", 98, 1, upTo(12)], ["educy", 99, 1, upTo(20)],
    ["age", 99, 40, upTo(90)], ["firmsize_l", 998, 25, upTo(900)], ["unempldur_u", 99, 30, upTo(48)], ["migrated_years", -1, 3, upTo(30)],
  ])("%s has %d in %d rows", async (name, value, rows, usual) => {
    const result = await check("unreported-codes", among(name, value, rows, usual));
    expect(result).toMatchObject({ status: "flagged", rowsAffected: rows, faults: [name] });
    expect(result.observed.includes("such as")).toBe(rows >= 10);
  });

  // prettier-ignore
  test.each<[string, number, number, ((i: number) => number)?]>([
    ["wage_no_compen", 10_000, 200], ["wage_no_compen", 100_000, 20], ["wage_no_compen", 9000, 100], ["wage_no_compen", 9999, 1],
    ["wage_no_compen", 998, 200], ["wage_total", 99_000, 50], ["linc_nc", -250, 5], ["age", 99, 1, upTo(95)], ["age", 88, 20, upTo(80)],
    ["whours", 77, 30, upTo(70)], ["migrated_ref_time", 99, 800], ["firmsize_u", 99, 100, upTo(20)],
  ])("%s may honestly have %d in %d rows", async (name, value, rows, usual) => {
    expect((await check("unreported-codes", among(name, value, rows, usual))).status).not.toBe("flagged");
  });

  test("a bracket may end in nines, but an open one may not", async () => {
    const firms = (brackets) => many(90, (i) => ({ firmsize_l: brackets[i % 3][0], firmsize_u: brackets[i % 3][1] }));
    expect(
      (
        await check(
          "unreported-codes",
          firms([
            [1, 9],
            [10, 99],
            [100, 999],
          ]),
        )
      ).status,
    ).toBe("passed");
    expect(
      (
        await check(
          "unreported-codes",
          firms([
            [1, 9],
            [10, 49],
            [50, 9999],
          ]),
        )
      ).faults,
    ).toEqual(["firmsize_u"]);
  });
});

test.each([
  ["job-details", { lstatus: 3, underemployment: 0 }],
  ["job-details", { lstatus: null, whours: 10 }],
  ["job-details", { lstatus: 3, lstatus_year: 3, njobs: 1 }],
  ["unemployment-details", { lstatus: 3, unempldur_l: 2 }],
  ["inactivity-details", { lstatus_year: 1, nlfreason_year: 2 }],
  ["bounds-in-order", { unempldur_l_year: 6, unempldur_u_year: 3 }],
  ["bounds-in-order", { vocational_length_l: 6, vocational_length_u: 3 }],
])("%s finds %o", async (id, row) => {
  const { status, observed } = await check(id, [row]);
  expect([status, observed]).toEqual(["flagged", expect.stringContaining(Object.keys(row).at(-1))]);
});

describe("text", () => {
  const formulas = ["=1+1", " =A1", "\t@SUM(A1)", "+cmd|x", "-2+3", "- Coast"];
  const dots = [".", " .", ".a", ".z", ". - Coast"];
  const harmless = ["-9", "-1.5e3", "+5", "1 - Coast", "-", "a=b", ".5", "...", "St. Ann", " "];
  const texts = [...formulas, ...dots, ...harmless];

  test.each([
    ["formula-text", formulas],
    ["missing-as-text", dots],
  ])("%s is found in any variable, and in labels that are stacked", async (id, faulty) => {
    const labels = { subnatid2: Object.fromEntries(texts.entries()) };
    for (const name of ["subnatid1", "subnatid2", "remark"]) {
      const rows = texts.map((text, i) => ({ [name]: name in labels ? i : text }));
      expect(await check(id, rows, { labels })).toMatchObject({ rowsAffected: faulty.length, faults: [name] });
    }
  });
});

describe("ISCO and ISIC codes", () => {
  const coded = (isco_version, ...codes) => codes.map((occup_isco_2) => ({ isco_version, occup_isco_2 }));

  test("of any level pass", async () => {
    expect((await check("isco-codes", coded("isco_2008", "0000", "5000", "5100", "5110", "5111"))).status).toBe(
      "passed",
    );
    const sections = ["A", "0100", "3610"].map((industrycat_isic) => ({ isic_version: "isic_3", industrycat_isic }));
    expect((await check("isic-codes", sections)).status).toBe("passed");
  });

  test("get a hint only when another edition fits better", async () => {
    expect((await check("isco-codes", coded("isco_1988", "5111", "2512", "5311"))).observed).toBe(
      "Found in 2 of 3 rows (66.7%), for occup_isco_2. The edition isco_2008 fits better: it has 3 of the file's 3 codes, and isco_1988 has 1.",
    );
    expect((await check("isco-codes", coded("isco_1988", "5111", "9876"))).observed).not.toMatch(/edition/);
  });

  test.each(["isco_1958", ""])("are not checked under the edition %j", async (edition) => {
    expect(await check("isco-codes", coded(edition, "2512"))).toMatchObject({
      status: "not-checked",
      observed: expect.stringContaining("fits best is isco_2008"),
    });
  });
});
