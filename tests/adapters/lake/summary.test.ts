import { expect, test } from "vitest";
import { readSnapshot, readTable } from "@/tests/support/delta";
import { aLake } from "@/tests/support/lake";

const columns = [
  { name: "country", type: "string", comment: "Country code" },
  { name: "year", type: "integer", comment: "Year" },
  { name: "ingested", type: "boolean", comment: "Whether it is loaded" },
] as const;
const rows = [
  { country: "KEN", year: 2016, ingested: true },
  { country: null, year: null, ingested: null },
];

test("a summary is overwritten when its rows or comments change, and only then", async () => {
  const { lake, tableDir } = aLake();
  const write = (columns, rows) => lake.writeSummary("_ingestion_metadata", columns, rows);
  const dir = tableDir("_ingestion_metadata");

  expect([await write(columns, rows), await write(columns, rows)]).toEqual([0, 0]);
  expect(await readTable(dir)).toEqual(rows);
  expect(await write([{ ...columns[0], comment: "ISO code" }, ...columns.slice(1)], rows)).toBe(1);
  expect(readSnapshot(dir).fields[0].metadata.comment).toBe("ISO code");
  expect(await write(columns, [])).toBe(2);
  expect(await readTable(dir)).toEqual([]);
});

test.each([1.5, 2 ** 31, "2016"])("%o is refused for an integer column, not rounded", async (year) => {
  await expect(aLake().lake.writeSummary("gld_availability", columns, [{ year }])).rejects.toThrow("Column year");
});
