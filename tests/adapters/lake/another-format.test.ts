import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { ExportFolder } from "@/lib/adapters/lake/local/export-folder";
import { exportFromMemory, inMemory, pidsOf } from "@/tests/support/export";
import { filesUnder } from "@/tests/support/lake";
import { scratch } from "@/tests/support/scratch";
import { addAnotherFormat, readLines } from "./another-format";

vi.mock("@/lib/base/disk", async (original) => ({ ...(await original()), flush: async () => {} }));

const aStore = () => new ExportFolder(scratch());
const read = (store, { id }) => store.withLocalCopy(id, async (path) => readLines(readFileSync(path)));
const columns = ["gld_revision", "pid", "note"].map((name) => ({ name, type: "string", label: "" }));
const exported = (revisions, options) =>
  exportFromMemory(revisions, { columns, format: "lines", maxPartBytes: 1500, store: aStore(), ...options });
const withoutReuse = (parts) => parts.map((part) => ({ ...part, isReused: undefined }));

/** Only the last person has a note. */
function people(label, year, rows) {
  const pid = pidsOf(label, rows);
  return inMemory(label, year, { pid, note: pid.map((_, row) => (year % 2 && row === rows - 1 ? "late" : null)) });
}

test("a file that depends on all its rows is cut into parts, each made for exactly the rows that it holds", async () => {
  addAnotherFormat();
  const [store, revisions] = [aStore(), [people("a", 2016, 30), people("b", 2018, 30), people("c", 2019, 120)]];
  const parts = await exported(revisions, { store });
  const found = await Promise.all(parts.map((part) => read(store, part)));
  expect(parts.map(({ fileName, labels }, i) => [fileName, found[i].name, labels, found[i].header.length])).toEqual([
    ["gld_harmonized_ouo_KEN_part01_lines.zip", "gld_harmonized_ouo_KEN_from_2016.jsonl", ["a", "b"], 2],
    ["gld_harmonized_ouo_KEN_part02_lines.zip", "gld_harmonized_ouo_KEN_from_2019.jsonl", ["c"], 2],
    [
      "gld_harmonized_ouo_KEN_part03_lines.zip",
      `gld_harmonized_ouo_KEN_from_2019_row${parts[1].rows + 1}.jsonl`,
      ["c"],
      3,
    ],
  ]);
});

test("whatever was exported before, in any format or batches, its parts are those of a first export", async () => {
  addAnotherFormat();
  const size = fc.constantFrom(0, 10, 40, 90, 250);
  const edits = fc.array(fc.tuple(fc.nat(3), size, fc.constantFrom(1500, 1500, 2200)), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(fc.tuple(size, size, size, size), edits, async (sizes, edits) => {
    const store = aStore();
    for (const [changed, size, maxPartBytes] of edits) {
      const revisions = sizes.with(changed, size).map((rows, year) => people(`${year}-${rows}`, year, rows));
      await exported(revisions, { maxPartBytes, store, format: "csv" });
      const parts = await exported(revisions, { maxPartBytes, store });
      expect(withoutReuse(parts)).toEqual(withoutReuse(await exported(revisions, { maxPartBytes, batchRows: 7 })));
      expect(parts.filter(({ size }) => size > maxPartBytes)).toEqual([]);
      const found = await Promise.all(parts.map((part) => read(store, part)));
      expect(found.flatMap(({ rows }) => rows.map(({ pid }) => pid))).toEqual(
        revisions.flatMap(({ values }) => values.pid),
      );
      expect(await exported(revisions, { maxPartBytes, store })).toEqual(
        parts.map((part) => ({ ...part, isReused: true })),
      );
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 12 });
});

test("a new year makes only the last part again", async () => {
  addAnotherFormat();
  const [store, revisions] = [aStore(), Array.from({ length: 5 }, (_, year) => people(`r${year}`, year, 35))];
  await exported(revisions, { store });
  const parts = await exported([...revisions, people("new", 9, 35)], { store });
  expect(parts.map(({ isReused }) => isReused)).toEqual([true, true, false]);
});

const withSpans = (change) => (codec) => ({
  write: (content) => codec.write({ ...content, spans: change(content.spans) }),
});

test.each([
  ["a limit too small for one row", "EXPORT_LIMIT_TOO_SMALL", undefined, { maxPartBytes: 300 }],
  ["a format that loses a revision", "EXPORT_UNSOUND", withSpans((spans) => spans.slice(1)), {}],
  ["a format that swaps revisions", "EXPORT_UNSOUND", withSpans((spans) => spans.toReversed()), {}],
  ["a header that the format does not accept", "EXPORT_UNSOUND", () => ({ verifyHeader: () => false }), {}],
])("%s is refused, and leaves no file", async (_, code, changes, options) => {
  addAnotherFormat(changes);
  const store = aStore();
  const running = exported([people("a", 1, 3), people("b", 2, 3)], { store, ...options });
  await expect(running).rejects.toMatchObject({ code });
  expect(filesUnder(store.dir)).toEqual([]);
});
