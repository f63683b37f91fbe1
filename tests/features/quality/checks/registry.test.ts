import { describe, expect, test } from "vitest";
import { allChecks, describeCheck } from "@/lib/features/quality/checks/registry";
import { profileRows, resultOf, tenOfEach, type Row } from "@/tests/features/quality/profile/survey-file";
import { faults } from "./faults";
import { soundSurvey } from "./sound-survey";

const ids = allChecks.map(({ id }) => id);
const statusOf = async (id: string, rows: Row[], about = {}) => resultOf(await profileRows(rows, { about }), id).status;

test("a sound survey passes every check that its ISIC edition allows", async () => {
  const { checks } = await profileRows(
    soundSurvey().map((row) => ({ ...row, relationcs: row.relationharm })),
    { labels: { male: { 0: "Female", 1: "Male" }, relationcs: { 1: "Head", 2: "Wife" } } },
  );
  expect(checks.map(({ id }) => id)).toEqual(ids);
  expect(checks.filter(({ status }) => status !== "passed")).toMatchObject([
    { id: "industry-follows-isic-3", status: "not-checked" },
  ]);
});

test("each check has an id of its own, and a fault that makes it fire", () => {
  expect(ids.toSorted()).toEqual(Object.keys(faults).toSorted());
});

test.each(Object.entries(faults))("%s fires", async (id, { spoil, about, labels, rows: affected }) => {
  const rows = soundSurvey();
  spoil?.(rows);
  const result = resultOf(await profileRows(rows, { about, labels }), id);
  expect(result).toMatchObject({ status: "flagged", rowsAffected: affected === "all" ? rows.length : affected });
  expect(result.observed).toMatch(/^[A-Z\d].{5,200}\.$/);
});

test("pages get a description of each check, and none of a check that is gone", () => {
  expect(describeCheck({ id: "wage-by-skill", status: "passed" })).toEqual({
    title: "Wages do not fall with more skill",
    expected: "The median hourly wage does not fall from one level of occup_skill to the next.",
    block: "Wages",
    severity: "oddity",
  });
  expect(describeCheck({ id: "constructor", status: "passed" })).toBeNull();
});

test("a flagged check is titled with what was found, and no two titles are the same", () => {
  const titleOf = (id, status) => describeCheck({ id, status }).title;
  expect(titleOf("absent-variables", "flagged")).toBe("Some dictionary variables are not in the file");
  expect(titleOf("absent-variables", "not-checked")).toBe("The file has every dictionary variable");
  expect(new Set(ids.flatMap((id) => [titleOf(id, "passed"), titleOf(id, "flagged")])).size).toBe(2 * ids.length);
});

test("a share says of whom it is, and what they do", async () => {
  const workers = tenOfEach([4, 8]).map((occup) => ({ occup, industrycat4: 1, weight: 1 }));
  expect(resultOf(await profileRows(workers), "other-occupations-in-agriculture").observed).toBe(
    "100% of clerks and 100% of operators work in agriculture.",
  );
});

describe("nothing passes for want of data", () => {
  const passing = async (rows: Row[]) =>
    (await profileRows(rows)).checks.filter(({ status }) => status === "passed").map(({ id }) => id);

  test("in a file of other variables", async () => {
    expect(await passing([{ make: "Volvo", price: 1 }])).toEqual(["file-name", "missing-as-text", "formula-text"]);
  });

  test("in a file whose variables are all empty", async () => {
    const empty = Object.fromEntries(
      soundSurvey()
        .flatMap(Object.keys)
        .map((name) => [name, null]),
    );
    expect(await passing([empty, empty])).toEqual(["file-name", "absent-variables", "unknown-variables"]);
  });

  test("without weights, no share and no wage is checked", async () => {
    const { checks } = await profileRows(soundSurvey().map((row) => ({ ...row, weight: 0 })));
    const weighted = checks.slice(ids.indexOf("children-inactive"));
    expect(new Set(weighted.map(({ status }) => status))).toEqual(new Set(["not-checked"]));
  });

  test("the reason is given", async () => {
    const profile = await profileRows([{ age: 30, lstatus: 1, weight: 1, educy: null }]);
    expect(resultOf(profile, "years-of-education").observed).toBe("The file has no values of educy.");
    expect(resultOf(profile, "youth-inactive").observed).toMatch(/^Fewer than 10 people in the group have a weight/);
  });
});

// prettier-ignore
const edges: [title: string, id: string, rows: Row[], status: string][] = [
  ["an infant's age may be a fraction", "age-range", [{ age: 0.25 }, { age: 120 }], "passed"],
  ["text that is no number is no code", "headline-codes", [{ male: "1" }, { male: "yes" }], "flagged"],
  ["ISCO 1958 is an edition", "isco-version", [{ isco_version: "isco_1958" }], "passed"],
  ["ISIC 1 is an edition", "isic-version", [{ isic_version: "isic_1" }], "passed"],
  ["a section letter is an ISIC code", "isic-form", [{ industrycat_isic: "C" }], "passed"],
  ["a code stored as a number has lost its zero", "isic-form", [{ industrycat_isic: 111 }], "flagged"],
  ["the armed forces are group 10", "occupation-follows-isco", [{ occup: 10, occup_isco: "0110" }], "passed"],
  ["ISCO 1968 has other groups", "occupation-follows-isco", [{ occup: 2, occup_isco: "0110", isco_version: "isco_1968" }], "not-checked"],
  ["mining in ISIC 3", "industry-follows-isic-3", [{ industrycat10: 2, industrycat_isic: "1010", isic_version: "isic_3" }], "passed"],
  ["no reasons at all", "inactivity-reasons", [{ lstatus: 3, nlfreason: null }], "passed"],
  ["a fourth level needs a third", "area-levels", [{ subnatid3: "", subnatid4: "1" }], "flagged"],
  ["pay for different periods", "main-job-pay", [{ wage_no_compen: 9, unitwage: 9, wage_no_compen_2: 90, unitwage_2: 5 }], "not-checked"],
  ["single precision is not a shortfall", "pay-with-extras", [{ laborincome: Math.fround(1234.57), linc_nc: 1234.57 }], "passed"],
  ["versions in either case", "versions-match-folder", [{ vermast: "v01", veralt: "V02" }], "passed"],
  ["a share exactly on its limit", "usual-hours", Array.from({ length: 10 }, (_, i) => ({ whours: i < 7 ? 40 : 5, weight: 0.7 })), "passed"],
  ["equal shares do not rise", "inactivity-rises-with-age", tenOfEach([30, 60]).map((age) => ({ age, lstatus: 3, weight: 1 })), "flagged"],
  ["children of a survey with no labour status", "children-inactive", [{ age: 5, lstatus: null, weight: 1 }], "not-checked"],
  ["two heads here do not excuse none there", "household-head", [1, 1, 2, 2].map((code) => ({ hhid: code, relationharm: code })), "flagged"],
];

test.each(edges)("%s", async (_, id, rows, status) => {
  expect(await statusOf(id, rows)).toBe(status);
});

test("a panel's visits are told apart, and its years may pass", async () => {
  const visits = [2020, 2021].flatMap((year) =>
    ["Q1", "Q2", ""].map((wave) => ({
      survey: "LFS",
      year,
      wave,
      hhid: "1",
      pid: "1",
      hsize: 1,
      relationharm: 1,
      weight: year,
    })),
  );
  const affected = ["pid-unique", "household-size", "household-head", "household-weight-varies", "survey-constants"];
  for (const id of [...affected, "year-matches-folder"]) {
    expect([id, await statusOf(id, visits, { panel: true }), await statusOf(id, visits)]).toEqual([
      id,
      "passed",
      "flagged",
    ]);
  }
  expect(await statusOf("pid-unique", [...visits, visits[0]], { panel: true })).toBe("flagged");
});

test("a panel's wave is not mistaken for its visit", async () => {
  const visits = [{ pid: "1", wave: 1 }, { pid: "1", visit_no: 1 }, { pid: "1" }];
  expect(await statusOf("pid-unique", visits, { panel: true })).toBe("passed");
});

test("wages are compared without the extremes, and as an index", async () => {
  const paid = (educat4: number, wage_no_compen: number, weight: number) => ({
    empstat: 1,
    unitwage: 9,
    educat4,
    wage_no_compen,
    weight,
  });
  const profile = await profileRows(tenOfEach([paid(1, 5000, 1), paid(2, 20, 100), paid(3, 30, 100), paid(4, 1, 1)]));
  expect(resultOf(profile, "wage-by-education")).toMatchObject({
    status: "passed",
    observed: "Median hourly wage, as a percentage of that for primary education: 150% for secondary education.",
  });
});

test("a result says how many, out of how many, and where", async () => {
  const profile = await profileRows([{ male: 7, urban: 7, marital: 1 }, { male: 1 }, { male: 0 }]);
  expect(resultOf(profile, "headline-codes").observed).toBe("Found in 1 of 3 rows (33.3%), for urban and male.");
});
