import fc from "fast-check";
import { expect, test } from "vitest";
import { pastReleases } from "@/lib/features/takeover/past-releases";
import { named } from "@/tests/support/library";
import { readRows, stamped } from "./export-file";

const [KEN1, KEN2, GHA, EGY] = [
  named("KEN_2016_LFS"),
  named("KEN_2016_LFS", 2),
  named("GHA_2017_GLSS"),
  named("EGY_2018_LFS"),
];
const [Q1, Q2] = [named("THA_1985_LFS-Q1"), named("THA_1985_LFS-Q2")];

const open = (filename, ...stamp) => ({ filename, classification: "Official Use", ...stamped("ouo", ...stamp) });
const stackRow = (number, tableVersion) => ({
  filename: "gld_harmonized_ouo",
  ...stamped("ouo", null, number, tableVersion),
});
const inAllOnly = (filename, classification) => ({ filename, classification, stacking: 1, ...stamped("all", 1) });

const manifests = async (rows) =>
  pastReleases(await readRows(rows), "ouo").map(({ holds }) => holds.map(({ row }) => row.name).sort());

test.for([
  ["with no release named, there is none", [open(GHA, 3)], []],
  [
    "a survey is in its first release and every later one",
    [open(GHA, 1, 1, 2), open(EGY, 4, 2, 5)],
    [[GHA], [EGY, GHA]],
  ],
  ["one stacked after the last release is in none", [open(GHA, 1, 1, 2), open(EGY, 3)], [[GHA]]],
  [
    "one with no number might be in a release whose table version is unknown",
    [open(GHA, 1, 1), open(EGY, 3)],
    [[EGY, GHA]],
  ],
  [
    "a table version outranks a later number",
    [open(GHA, 1, 1, 2), open(EGY, 2, 2, 5)],
    [
      [EGY, GHA],
      [EGY, GHA],
    ],
  ],
  ["releases that no row names might hold anything stacked", [open(GHA, 7, 3, 8), open(EGY)], [[GHA], [GHA], [GHA]]],
  ["a later version takes its survey's place", [open(KEN1, 4, 1, 2), open(KEN2, 4, 2, 5)], [[KEN1], [KEN2]]],
  [
    "the version that was stacked is listed, not the newest",
    [{ ...open(KEN1, 1, 1), stacking: 1 }, open(KEN2, 1, 1)],
    [[KEN1]],
  ],
  [
    "a stack's own rows date the releases",
    [stackRow(1, 2), stackRow(2, 5), open(GHA, 1), open(EGY, 4)],
    [[GHA], [EGY, GHA]],
  ],
  [
    "a survey that was stamped anew might have been there before",
    [stackRow(1, 2), open(KEN1, 4), open(KEN2, 4)],
    [[KEN2]],
  ],
  [
    "a stamp counts although the row was corrected to Confidential",
    [{ ...open(EGY, 1, 1), classification: "Confidential" }],
    [[EGY]],
  ],
  [
    "any text but Confidential went in without a stamp",
    [open(GHA, 1, 1), inAllOnly(EGY, "Confidential"), inAllOnly(KEN1, "confidential")],
    [[GHA, KEN1]],
  ],
  [
    "with no stamps, whatever is not Confidential might be in",
    [{ filename: "GLD_HARMONIZED_OUO_V1" }, { filename: GHA }, { filename: EGY, classification: "Confidential" }],
    [[GHA]],
  ],
  [
    "quarters that shared a table might each be in",
    [
      { ...open(Q1, 1, 1), table_name: "tha_1985_lfs" },
      { ...open(Q2), table_name: "tha_1985_lfs" },
    ],
    [[Q1, Q2]],
  ],
])("%s", async ([, rows, expected]) => {
  expect(await manifests(rows)).toEqual(expected);
});

test("a stray folder stands for the survey whose table it was loaded into", async () => {
  const rows = [open(`${GHA} - Copy`, 1, 1), { ...open("Kenya new", 1, 1), table_name: "ken_2016_lfs" }];
  const [{ holds }] = pastReleases(await readRows(rows), "ouo");
  expect(holds.map(({ survey }) => survey.tableName).sort()).toEqual(["gha_2017_glss", "ken_2016_lfs"]);
});

test("no manifest lacks a survey that its release held, whatever the history and whichever columns are lost", async () => {
  const surveys = ["KEN_2016_LFS", "GHA_2017_GLSS", "EGY_2018_LFS"];
  const history = fc.array(fc.constantFrom("release", ...surveys), { minLength: 1, maxLength: 9 });
  const lost = fc.subarray(Object.keys(stamped("ouo", 0)));

  const property = fc.asyncProperty(history, lost, async (events, lostColumns) => {
    const [versions, releases] = [[], []];
    let tableVersion = 0;
    for (const event of events) {
      if (event === "release") {
        releases.push({ tableVersion, held: versions.map(({ survey }) => survey.toLowerCase()) });
        for (const version of versions) version.first ??= [releases.length, tableVersion];
        continue;
      }
      versions.push({ survey: event });
      tableVersion++;
      for (const version of versions.filter(({ survey }) => survey === event)) version.stamp = tableVersion;
    }
    const rows = versions.map(({ survey, stamp, first = [] }, index) => ({
      ...open(named(survey, index + 1), stamp, ...first),
      ...Object.fromEntries(lostColumns.map((column) => [column, null])),
    }));
    const ownRows = releases.map((release, index) => stackRow(index + 1, release.tableVersion));

    const rebuilt = pastReleases(await readRows([...rows, ...ownRows]), "ouo");
    expect(rebuilt.map(({ holds }) => holds.map(({ survey }) => survey.tableName))).toEqual(
      releases.map(({ held }) => expect.arrayContaining(held)),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
