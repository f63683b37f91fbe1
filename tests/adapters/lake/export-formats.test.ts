import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { openPromise } from "yauzl";
import { countZip } from "@/lib/adapters/lake/export/count-zip";
import { CsvCounter } from "@/lib/adapters/lake/export/csv/csv-counter";
import { frameBytes, zipClosing, zipOpening } from "@/lib/formats/zip/zip-frame";
import { scratch } from "@/tests/support/scratch";

function count(text: string, column: string, chunkBytes = Infinity) {
  const [counter, bytes] = [new CsvCounter(column), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += chunkBytes) counter.add(bytes.subarray(at, at + chunkBytes));
  return counter.finish();
}

test("the counter finds the rows that another library wrote, wherever the chunks end", () => {
  const cell = fc.string({ unit: fc.constantFrom('"', ",", "\r", "\n", "é", "a"), maxLength: 3 });
  const rows = fc.array(fc.tuple(cell, cell, cell));
  const header = ["a", 'b,"', "c"];
  const property = fc.property(rows, fc.nat(3), fc.integer({ min: 1, max: 30 }), (rows, chosen, chunkBytes) => {
    const text = stringify([header, ...rows], { record_delimiter: "windows", quoted_match: /[\r\n]/ });
    const found = count(text, header[chosen] ?? "absent", chunkBytes);
    expect(found.header).toEqual(header);
    expect(found.runs.flatMap(({ value, rows }) => Array(rows).fill(value))).toEqual(
      rows.map((row) => row[chosen] ?? null),
    );
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test.each([
  ["", /no line end/],
  ["a,b\r\n1,2", /no line end/],
  ['a,b\r\n1,"2\r\n', /no line end/],
  ["a,b\r\n1,2\n", /out of place/],
  ["a,b\r\n1,2\r3,4\r\n", /out of place/],
  ['a,b\r\n1,2"\r\n', /out of place/],
  ['a,b\r\n1,"2"3\r\n', /out of place/],
  ["a,b\r\n1\r\n", /Record 2 has 1 fields/],
  ["a,b\r\n1,2\r\n1,2,3\r\n", /Record 3 has 3 fields/],
])("the counter refuses %j", (text, message) => {
  expect(() => count(text, "a")).toThrow(message);
});

test("a zip with a wrong checksum, or with two files, is not counted", async () => {
  const path = join(scratch(), "part.zip");
  const csv = Buffer.from("gld_revision\r\na\r\n");
  const zip = Buffer.from(zipSync({ "a.csv": csv }));
  writeFileSync(path, zip);
  expect((await countZip(path)).runs).toEqual([{ value: "a", rows: 1 }]);
  zip[zip.indexOf("PK\x01\x02") + 16] ^= 1;
  writeFileSync(path, zip);
  await expect(countZip(path)).rejects.toThrow(/checksum/);
  writeFileSync(path, zipSync({ "a.csv": csv, "b.csv": csv }));
  await expect(countZip(path)).rejects.toThrow(/exactly one/);
});

// The file's own bytes are a hole, which takes no room.
test.each([
  [2 ** 32 - 2, 1000],
  [2 ** 32 - 1, 1000],
  [70e9, 1000],
  [2 ** 32 - 20, 2 ** 32 - 20],
  [70e9, 7e9],
])("a zip says that %d bytes are deflated to %d, with ZIP64 where it needs it", async (size, deflated) => {
  const [path, entry] = [join(scratch(), "part.zip"), { name: "a.csv", crc: 7, size, deflated }];
  const [opening, closing] = [zipOpening(entry), zipClosing(entry)];
  const file = openSync(path, "w");
  writeSync(file, opening);
  writeSync(file, closing, 0, closing.length, opening.length + deflated);
  closeSync(file);

  const zip = await openPromise(path);
  const found = [];
  for await (const one of zip.eachEntry()) {
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(one);
    found.push([one.fileName, one.crc32, one.uncompressedSize, one.compressedSize, fileDataStart]);
  }
  expect(found).toEqual([["a.csv", 7, size, deflated, zipOpening({ ...entry, size: 0, deflated: 0 }).length]]);
  expect(opening.length + closing.length).toBeLessThanOrEqual(frameBytes("a.csv"));
});
