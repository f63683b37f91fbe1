import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cellProblem, tidyCell } from "@/lib/core/catalog-record/survey-metadata";
import { writeWorkbook } from "@/lib/formats/workbook/write-workbook";
import { contentOf } from "./files";

const awkward = fc.constantFrom(
  ..."=+@'\",;|<>& \né调📋\uFFFD\uFDD0\u{1FFFE}",
  "_x0041_",
  "_x0041",
  "&amp;",
  "]]>",
  "007",
  "TRUE",
);
const text = fc
  .oneof(fc.string({ unit: awkward }), fc.string({ unit: "binary" }))
  .map(tidyCell)
  .filter((value) => cellProblem("remarks", value) === null);

const workbook = fc
  .shuffledSubarray(["data_access_note", "geog_coverage", "Notes", "note", "=A1", "__proto__", "2020"])
  .chain((columns) => {
    const row = fc.record({
      country: fc.constantFrom("THA", "XKX", "NAM"),
      survey: fc.constantFrom("LFS", "ILFS-ZNZ", "123", "1E5"),
      cells: fc.tuple(...columns.map((column) => text.map((value) => [column, value]))).map(Object.fromEntries),
    });
    return fc
      .uniqueArray(row, { selector: ({ country, survey }) => country + survey })
      .map((rows) => ({ columns, rows }));
  });

test("an export imports again unchanged", async () => {
  await fc.assert(
    fc.asyncProperty(workbook, async ({ columns, rows }) => {
      expect(await contentOf("a.xlsx", await writeWorkbook(columns, rows))).toEqual({ columns, rows });
    }),
    { seed: 1 },
  );
});

test("a CSV file gives back what was written, whatever its delimiter", async () => {
  await fc.assert(
    fc.asyncProperty(workbook, fc.constantFrom(",", ";", "\t"), async ({ columns, rows }, delimiter) => {
      const body = rows.map(({ country, survey, cells }) => [country, survey, ...columns.map((name) => cells[name])]);
      const csv = stringify([["country", "survey", ...columns], ...body], { delimiter, bom: true });
      expect(await contentOf("a.csv", csv)).toEqual({ columns, rows });
    }),
    { seed: 1 },
  );
});

test("a cell that a row lacks is written empty", async () => {
  const file = await writeWorkbook(["constructor"], [{ country: "THA", survey: "LFS", cells: {} }]);
  expect(Object.values((await contentOf("a.xlsx", file)).rows[0].cells)).toEqual([""]);
});
