import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cast, LOST } from "@/lib/core/dictionary/cast";
import { readParquet, readSnapshot, readTable } from "@/tests/support/delta";
import { aLake } from "@/tests/support/lake";

async function stacked(variables) {
  const { lake, load, stackDir } = aLake();
  const revision = await load("KEN_2016_LFS_V01", variables);
  await lake.replaceSlot("all", revision, [revision]);
  const rows = await readTable(stackDir("all"));
  return { fit: revision.fit, column: (name) => rows.map((row) => row[name]) };
}

test("values are cast exactly or counted as lost, and never rounded", async () => {
  const { fit, column } = await stacked([
    { name: "hhid", type: "double", values: [12_345_678, 2e15, null, 1.5] },
    { name: "pid", type: "str3", values: ["01", "", " ", "x"] },
    { name: "educy", type: "double", values: [12, 0.5, 3e10, null] },
    { name: "urban", type: "str9", values: [" 1", "0.0", "1 - Urban", ""] },
    { name: "age", type: "byte", values: [0, 100, null, ".b"] },
    { name: "weight", type: "float", values: [0.1, 2, null, 4] },
  ]);
  expect(column("hhid")).toEqual(["12345678", "2000000000000000", null, "1.5"]);
  expect(column("pid")).toEqual(["01", null, " ", "x"]);
  expect(column("educy")).toEqual([12, null, null, null]);
  expect(column("urban")).toEqual([1, 0, null, null]);
  expect(column("age")).toEqual([0, 100, null, null]);
  expect(column("weight")).toEqual([Math.fround(0.1), 2, null, 4]);
  expect(fit.losses).toEqual([
    { column: "educy", stackType: "integer", values: 2 },
    { column: "urban", stackType: "integer", values: 1 },
  ]);
});

test("two variables for one column fill each other's gaps, and where they disagree one value is lost", async () => {
  const { fit, column } = await stacked([
    { name: "vocational_field", type: "byte", values: [1, 2, 3, null] },
    { name: "vocational_field_orig", type: "str5", values: ["", "2", "Other", "4"] },
    { name: "MALE", type: "byte", values: [1, 1, 1, null] },
    { name: "male", type: "float", values: [0, 0.5, null, null] },
  ]);
  expect(column("vocational_field_orig")).toEqual(["1", "2", "Other", "4"]);
  expect(column("male")).toEqual([0, null, 1, null]);
  expect(fit).toMatchObject({
    unknownColumns: [],
    losses: [
      { column: "vocational_field_orig", values: 1 },
      { column: "male", values: 3 },
    ],
  });
});

test("from any type to any type, ingestion and realignment give what the cast gives for each row", async () => {
  const { lake, load, stackDir, dataDir } = aLake();
  const targets = { educy: "integer", age: "double", psu: "string" };
  const pools = {
    byte: [-127, 0, 7, null],
    long: [-2_147_483_647, 3, null],
    float: [Math.fround(0.1), 2, 2 ** 40, -0, null],
    double: [0.1, 5, 1e22, null],
    str8: ["", " ", "4", "4.0", "4.5", "é"],
    strL: ["", "12", "1e3", "twelve"],
  };
  // The longer tables have too many different values for a dictionary page.
  const variable = (name, rows) =>
    fc.constantFrom(...Object.keys(pools)).chain((type) =>
      fc.array(fc.constantFrom(...pools[type]), { minLength: 1 }).map((cycle) => {
        const unique = (row) => (type === "byte" ? 1 : type.startsWith("str") ? String(row) : row);
        const values = Array.from({ length: rows }, (_, row) => (row < 40 ? cycle[row % cycle.length] : unique(row)));
        return { name, type, values };
      }),
    );
  const surveys = fc
    .constantFrom(1, 9, 40, 40, 8200)
    .chain((rows) => fc.tuple(...Object.keys(targets).map((name) => variable(name, rows))));

  await fc.assert(
    fc.asyncProperty(surveys, async (variables) => {
      const revision = await load("KEN_2016_LFS_V01", variables);
      const expected = variables.map(({ name, type, values }) =>
        values.map((v) => cast(v, targets[name], type === "float")),
      );
      const losses = variables
        .map(({ name }, i) => ({ column: name, values: expected[i].filter((value) => value === LOST).length }))
        .filter(({ values }) => values > 0);
      expect(revision.fit.losses).toMatchObject(losses);

      for (const stack of ["all", "ouo"] as const) {
        await lake.replaceSlot(stack, revision, [revision]);
        const rows = await readParquet(readSnapshot(stackDir(stack)).files[0].localPath, "educy, age, psu");
        expect(variables.map(({ name }) => rows.map((row) => row[name]))).toEqual(
          expected.map((values) => values.map((value) => (value === LOST ? null : value))),
        );
        rmSync(join(dataDir, "cache"), { recursive: true, force: true });
      }
      expect(await lake.measureFit(revision)).toEqual(revision.fit);
    }),
    { seed: 7, numRuns: 40 },
  );
});
