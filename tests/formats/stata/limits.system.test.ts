import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { StataFile } from "@/lib/formats/stata/stata-file";
import { readParquet, readSnapshot } from "@/tests/support/delta";
import { dta, dtaParts, type Dta } from "@/tests/support/dta";
import { converted } from "@/tests/support/lake";
import { scratch } from "@/tests/support/scratch";

const MIB = 1 << 20;
const sequence = <T>(length: number, make: (i: number) => T) => Array.from({ length }, (_, i) => make(i));

function saved(file: Dta | Buffer) {
  const path = join(scratch(), "large.dta");
  writeFileSync(path, Buffer.isBuffer(file) ? file : dta(file));
  return path;
}

/** Converts in a process of its own, whose heap is far too small to hold the file's values. */
function convertInSmallHeap(path: string, heapMib: number) {
  const tableDir = scratch();
  execFileSync(process.execPath, [`--max-old-space-size=${heapMib}`, "dist/cli.js", "convert", path, tableDir], {
    stdio: "pipe",
  });
  return readSnapshot(tableDir);
}

/** Rows "text 0000000" and so on. The general writer is too slow for a million, so it makes one and that is copied. */
function withLongStrings(rows: number) {
  const one = dta({ variables: [{ name: "x", type: "strL", values: ["text 0000000"] }] });
  const [cellAt, recordAt, endAt] = [one.indexOf("</data>") - 8, one.indexOf("GSO"), one.indexOf("</strls>")];
  const recordLength = endAt - recordAt;
  const cells = Buffer.alloc(8 * rows, one.subarray(cellAt, cellAt + 8));
  const records = Buffer.alloc(recordLength * rows, one.subarray(recordAt, endAt));
  for (let row = 0; row < rows; row++) {
    cells.writeUInt32LE(row + 1, 8 * row + 2);
    records.writeUInt32LE(row + 1, recordLength * row + 7);
    records.write(String(row).padStart(7, "0"), recordLength * (row + 1) - 8);
  }
  const file = Buffer.concat([
    one.subarray(0, cellAt),
    cells,
    one.subarray(cellAt + 8, recordAt),
    records,
    one.subarray(endAt),
  ]);
  file.writeUInt32LE(rows, file.indexOf("<N>") + 3);
  const mapAt = file.indexOf("<map>") + 5;
  file.writeUInt32LE(file.lastIndexOf("<strls>"), mapAt + 8 * 10);
  file.writeUInt32LE(file.lastIndexOf("<value_labels>"), mapAt + 8 * 11);
  return file;
}

test("ReadStat 345: over a million long strings are not each held in memory", async () => {
  const rows = 1_050_000;
  const path = saved(withLongStrings(rows));
  const { files } = convertInSmallHeap(path, 32);
  const query = "count(DISTINCT x)::INT AS texts, sum(x[6:]::BIGINT)::DOUBLE AS total";
  expect(await readParquet(files[0].localPath, query)).toEqual([{ texts: rows, total: (rows * (rows - 1)) / 2 }]);
});

test("a file of more variables than 16 bits can count is read, whichever of them holds a long string", async () => {
  const variables = sequence(70_000, (i) => ({ name: `v${i}`, type: "byte", values: [i % 100] }));
  const table = await StataFile.read(
    saved({ release: 119, variables: [...variables, { name: "last", type: "strL", values: ["found"] }] }),
    "wide.dta",
    (file) => file.rowGroups().next().value,
  );
  expect([table.length, table[69_999].numbers[0], table[70_000].bytes.toString()]).toEqual([70_001, 99, "found"]);
});

test("a very wide table is split into files, so that no footer outgrows memory", async () => {
  const blankRows = 1500;
  const variables = sequence(20_000, (i) => ({ name: `v${i}`, type: "byte", values: [i % 100] }));
  const { before, after, rowWidth } = dtaParts({ variables, blankRows });
  const { files } = convertInSmallHeap(saved(Buffer.concat([before, Buffer.alloc(blankRows * rowWidth), after])), 160);
  expect(files).toHaveLength(2);
  const rows = [];
  for (const { localPath } of files) rows.push(...(await readParquet(localPath, "v19999")));
  expect(rows).toEqual([...Array(blankRows).fill({ v19999: 0 }), { v19999: 99 }]);
});

test("very long strings make short row groups, and come back whole", async () => {
  const values = sequence(9, (row) => String(row).repeat(10 * MIB));
  const path = saved({ variables: [{ name: "x", type: "strL", values }] });
  const groupRows = await StataFile.read(path, "long.dta", (file) =>
    Array.from(file.rowGroups(), ([column]) => column.codes.length),
  );
  expect(groupRows).toEqual([4, 4, 1]);
  const { files } = convertInSmallHeap(path, 32);
  expect(await readParquet(files[0].localPath, `x = repeat(x[1], ${10 * MIB}) AS whole, x[1] AS digit`)).toEqual(
    values.map((_, row) => ({ whole: true, digit: String(row) })),
  );
});

test("one long string shared by many rows is stored once", async () => {
  const shared = "shared ".repeat(2000);
  const values = sequence(30_000, (row) => (row % 3 === 0 ? `own ${row}` : shared));
  const table = await converted({ variables: [{ name: "x", type: "strL", values }] });
  expect(table.column("x").every((text, row) => text === values[row])).toBe(true);
  expect(table.files[0].size).toBeLessThan(MIB / 4);
});
