import { join } from "node:path";
import { expect, test } from "vitest";
import { columnOfEntries, columnOfValues, entriesOf } from "@/lib/formats/parquet/column";
import { encodeColumn } from "@/lib/formats/parquet/encode-column";
import { ParquetFile } from "@/lib/formats/parquet/parquet-file";
import { readRowGroups } from "@/lib/formats/parquet/read-parquet";
import { readParquet } from "@/tests/support/delta";
import { scratch } from "@/tests/support/scratch";

/** The column's values as DuckDB reads them, having checked that both of our own readers agree. */
async function readBack(type, encoded) {
  const file = new ParquetFile(join(scratch(), "one.parquet"), [{ name: "x", type }]);
  file.writeRowGroup([encoded]);
  const { path } = file.finish();
  const values = (await readParquet(path)).map(({ x }) => x);
  const ours = [];
  for await (const { read, readCoded } of readRowGroups(path)) {
    const coded = await readCoded("x", type);
    const entries = entriesOf(coded);
    ours.push(
      Array.from(await read("x")),
      Array.from(coded.codes, (code) => entries[code]),
    );
  }
  expect(ours).toEqual([values, values]);
  return values;
}

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13])(
  "indices of %i bits survive, between runs and NULLs",
  async (bits) => {
    const distinct = Math.min(2 ** bits, 8000);
    const scattered = Array.from({ length: distinct + 21 }, (_, i) => (i * 7) % distinct);
    const values = [...scattered, ...Array(70).fill(distinct - 1), null, ...scattered.slice(0, 13), null, null];
    const encoded = encodeColumn(columnOfValues("integer", values));
    expect(encoded.dictionaryPage).not.toBeNull();
    expect(await readBack("integer", encoded)).toEqual(values);
  },
);

test("a dictionary of the most entries there can be is kept when writing its rows out would be too large", async () => {
  const long = "x".repeat(2000);
  const values = Array.from({ length: 65_536 }, (_, row) => (row % 3 === 0 ? long : String(row)));
  const encoded = encodeColumn(columnOfValues("string", values));
  expect(encoded.dictionaryPage).not.toBeNull();
  expect(await readBack("string", encoded)).toEqual(values);
});

test.each(["integer", "float", "double", "string"])(
  "%s values that seldom repeat are written plainly",
  async (type) => {
    const values = Array.from({ length: 12_001 }, (_, i) => (i % 5 === 0 ? null : type === "string" ? `é${i}` : -i));
    const encoded = encodeColumn(columnOfValues(type, values));
    expect(encoded.dictionaryPage).toBeNull();
    expect(await readBack(type, encoded)).toEqual(values);
  },
);

test("zero and negative zero stay apart", async () => {
  expect(await readBack("double", encodeColumn(columnOfValues("double", [0, -0, 0])))).toEqual([0, -0, 0]);
});

test("a cast shares the data page, unless it changes which rows are NULL", async () => {
  const original = encodeColumn(columnOfValues("float", [1, null, 2.5, 1]));
  const { codes } = original.source;
  const asText = encodeColumn(columnOfEntries("string", codes, ["1", null, "2.5"]), original);
  const asInteger = encodeColumn(columnOfEntries("integer", codes, [1, null, null]), original);

  expect(asText.dataPage).toBe(original.dataPage);
  expect(await readBack("string", asText)).toEqual(["1", null, "2.5", "1"]);
  expect(await readBack("integer", asInteger)).toEqual([1, null, null, 1]);
});
