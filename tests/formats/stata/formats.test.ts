import { describe, expect, test } from "vitest";
import { readParquet } from "@/tests/support/delta";
import { dta, releases } from "@/tests/support/dta";
import { converted } from "@/tests/support/lake";

const letters = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `.${letter}`);
const numericTypes = ["byte", "int", "long", "float", "double"];
const everyLayout = releases.flatMap((release) => [
  { release, bigEndian: false },
  { release, bigEndian: true },
]);

describe.each(everyLayout)("release $release, big-endian $bigEndian", (layout) => {
  const { release } = layout;

  test("gives every type's extremes, missing value and labels, through junk after terminators", async () => {
    const spare = release >= 113 ? 27 : 1;
    const variables = [
      { name: "b", type: "byte", values: [-127, 127 - spare, null], valueLabels: "yn", label: "A byte" },
      { name: "i", type: "int", values: [-32_767, 32_767 - spare, null], format: "%td" },
      { name: "l", type: "long", values: [-2_147_483_647, 2_147_483_647 - spare, null], valueLabels: "absent" },
      { name: "f", type: "float", values: [-1.5, 2 ** 127 - 2 ** 103, null] },
      { name: "d", type: "double", values: [-0, 2 ** 1023 - 2 ** 970, null] },
      { name: "s", type: "str7", values: ["seven77", "é", ""] },
      { name: "c", type: "str1", values: ["x", "", "y"] },
    ];
    const valueLabels = { yn: { [-1]: "Refused", 1: "Yes" }, french: { 1: "Oui" } };
    const table = await converted({ ...layout, variables, valueLabels, label: "A survey", junk: 0xe9 });

    for (const { name, values } of variables) expect(table.column(name)).toEqual(values);
    expect(table.fields.map(({ type }) => type).join()).toBe("byte,short,integer,float,double,string,string");
    expect(table.fields[0].metadata.comment).toBe("A byte");
    expect(JSON.parse(table.fields[0].metadata["stata.valueLabels"])).toEqual(valueLabels.yn);
    expect(table.fields[1].metadata).toEqual({ "stata.format": "%td" });
    expect(table.metaData.description).toBe("A survey");
    expect(JSON.parse(table.metaData.configuration["gld.unusedValueLabels"])).toEqual({ french: { 1: "Oui" } });
    expect(table.result.warnings).toEqual([]);
  });

  if (release >= 113) {
    test("reads all 27 missing codes as NULL, and flags the lettered ones", async () => {
      const variables = numericTypes.map((type) => ({ name: type, type, values: [1, null, ...letters] }));
      const table = await converted({ ...layout, variables });
      for (const type of numericTypes) expect(table.column(type)).toEqual([1, ...Array(27).fill(null)]);
      expect(table.warning("lettered-missing")).toContain("byte, int, long, float and double");
    });
  }

  if (release >= 117) {
    test("follows long strings that are shared, empty, binary or stored out of order", async () => {
      const long = "ก".repeat(5000);
      const variables = [
        { name: "first", type: "strL", values: [long, "", "shared", long] },
        { name: "second", type: "strL", values: ["shared", Buffer.from("a\0b"), "x", ""] },
      ];
      for (const reverseLongStrings of [false, true]) {
        const table = await converted({ ...layout, variables, reverseLongStrings });
        expect(table.column("first")).toEqual(variables[0].values);
        expect(table.column("second")).toEqual(["shared", "a\0b", "x", ""]);
      }
    });
  }

  if (release >= 120) {
    test("leaves an alias variable out, and says so", async () => {
      const variables = [
        { name: "before", type: "int", values: [1] },
        { name: "linked", type: "alias" },
        { name: "after", type: "strL", values: ["two"] },
      ];
      const table = await converted({ ...layout, variables });
      expect(table.rows).toEqual([{ before: 1, after: "two" }]);
      expect(table.warning("alias-variables")).toContain("linked");
    });
  }
});

test("NaN and the infinities are NULL, and are no lettered codes", async () => {
  const values = [NaN, Infinity, -Infinity];
  const table = await converted({ variables: ["float", "double"].map((type) => ({ name: type, type, values })) });
  expect(table.rows).toEqual(values.map(() => ({ float: null, double: null })));
  expect(table.result.warnings).toEqual([]);
});

test.each([
  [105, null],
  [108, 2 ** 333],
])("in release %i the double 2^333 is %s", async (release, expected) => {
  const table = await converted({ release, variables: [{ name: "d", type: "double", values: [2 ** 333] }] });
  expect(table.column("d")).toEqual([expected]);
});

test("a byte order mark is part of its string", async () => {
  const { files } = await converted({ variables: [{ name: "s", type: "str4", values: ["\ufeff4"] }] });
  // As hex, because DuckDB's JavaScript client drops the mark.
  expect(await readParquet(files[0].localPath, "hex(s) AS bytes")).toEqual([{ bytes: "EFBBBF34" }]);
});

test("labels of missing codes are kept under their letters", async () => {
  const valueLabels = { why: { 2_147_483_621: "Blank", 2_147_483_622: "Refused", 2_147_483_647: "Lost" } };
  const table = await converted({ valueLabels, variables: [{ name: "q", type: "byte", valueLabels: "why" }] });
  expect(JSON.parse(table.fields[0].metadata["stata.valueLabels"])).toEqual({
    ".": "Blank",
    ".a": "Refused",
    ".z": "Lost",
  });
});

test("names that Delta cannot hold are changed and reported, and no good name is", async () => {
  const names = ["age", "Age", "pay (net)", "pay__net_", "", "AGE__2", "âge"];
  const table = await converted({ variables: names.map((name, i) => ({ name, type: "byte", values: [i] })) });
  expect(table.rows).toEqual([{ age: 0, Age__2_: 1, pay__net___3: 2, pay__net_: 3, unnamed: 4, AGE__2: 5, âge: 6 }]);
  expect(table.fields[1].metadata["stata.name"]).toBe("Age");
  expect(table.warning("renamed-variables")).toContain(
    '"Age" to Age__2_, "pay (net)" to pay__net___3 and "" to unnamed',
  );
});

describe("refusals", () => {
  const variables = [{ name: "x", type: "byte", values: [1] }];
  const refusal = (file: Buffer) => converted(file).catch((error) => error);

  test.each([102, 103, 106, 107, 109, 112, 116, 122, 999])("release %i is refused by name", async (release) => {
    const file = dta({ release: release < 117 ? 113 : 118, variables });
    if (release < 117) file[0] = release;
    else file.write(String(release), "<stata_dta><header><release>".length);
    expect(await refusal(file)).toMatchObject({
      code: "DTA_RELEASE_UNSUPPORTED",
      message: expect.stringContaining(`survey.dta is in Stata file format ${release}`),
    });
  });

  test.each([
    ["an empty file", Buffer.alloc(0), "DTA_TRUNCATED"],
    ["a CSV file", Buffer.from("pid,age\n1,30\n"), "DTA_NOT_STATA"],
    ["a sign-in page", Buffer.from("<!DOCTYPE html><title>Sign in</title>"), "DTA_NOT_STATA"],
    ["a file with no variables", dta({ variables: [] }), "DTA_NO_VARIABLES"],
    ["a copy that ends in the zeros it was allocated with", dta({ variables }).fill(0, 700), "DTA_UNFINISHED"],
  ])("%s is refused", async (_, file, code) => {
    expect(await refusal(file)).toMatchObject({ code, transient: false });
  });
});
