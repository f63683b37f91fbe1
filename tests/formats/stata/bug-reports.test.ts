import { appendFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convertFile } from "@/lib/adapters/lake/local/convert-file";
import { readParquet, readSnapshot } from "@/tests/support/delta";
import { dtaParts } from "@/tests/support/dta";
import { converted } from "@/tests/support/lake";
import { scratch } from "@/tests/support/scratch";

// Each test is a way in which another Stata reader has failed its users, named after the public report.

const latin = (text: string) => Buffer.from(text, "latin1");
const one = (type: string, values, details = {}) => [{ name: "x", type, values, ...details }];

test("pandas 25960: bytes that are not UTF-8 in a release 118 file cost only their own string", async () => {
  const values = [latin("Région"), "Région", latin("\x93q\x94 \x80\x81"), latin("Région")];
  for (const type of ["str8", "strL"]) {
    const table = await converted({ variables: one(type, values) });
    expect(table.column("x")).toEqual(["Région", "Région", "“q” €\x81", "Région"]);
    expect(table.warning("not-utf8")).toContain("3 texts");
  }
});

test("pyreadstat 254: a bad byte in one label costs neither the file nor the other labels", async () => {
  const table = await converted({
    variables: one("byte", [1], { label: latin("Año"), valueLabels: "l" }),
    valueLabels: { l: { 1: latin("Sí"), 2: "Nó" } },
  });
  expect(table.fields[0].metadata).toMatchObject({ comment: "Año", "stata.valueLabels": '{"1":"Sí","2":"Nó"}' });
  expect(table.rows).toEqual([{ x: 1 }]);
});

test("svy 167: text in an old release may be UTF-8", async () => {
  const table = await converted({ release: 115, variables: one("str12", ["Düsseldorf", latin("Düsseldorf")]) });
  expect(table.column("x")).toEqual(["Düsseldorf", "Düsseldorf"]);
});

test.each([118, 119])("pandas 58638: long strings in a big-endian release %i file", async (release) => {
  const values = Array.from({ length: 300 }, (_, row) => `row ${row}`);
  expect((await converted({ release, bigEndian: true, variables: one("strL", values) })).column("x")).toEqual(values);
});

test("JASP 733: lettered missing values do not spoil a mean", async () => {
  const { files } = await converted({ variables: one("int", [10, ".a", 20, ".z"]) });
  expect(await readParquet(files[0].localPath, "avg(x) AS mean")).toEqual([{ mean: 15 }]);
});

test("pandas 13923: two codes may have one label, and stay two codes", async () => {
  const valueLabels = { l: { 1: "Other", 2: "Other" } };
  const table = await converted({ variables: one("byte", [1, 2], { valueLabels: "l" }), valueLabels });
  expect(table.column("x")).toEqual([1, 2]);
  expect(JSON.parse(table.fields[0].metadata["stata.valueLabels"])).toEqual(valueLabels.l);
});

test("pandas 31544: the type comes from the header, not from the first rows", async () => {
  const values = [...Array(70_000).fill(null), 0.5];
  const table = await converted({ variables: one("float", values) });
  expect([table.fields[0].type, table.column("x")]).toEqual(["float", values]);
});

test("pandas 36096: a date format on absurd values does not fail the file", async () => {
  const table = await converted({ variables: one("double", [1e300, -9e15], { format: "%td" }) });
  expect(table.column("x")).toEqual([1e300, -9e15]);
});

test("haven 139: a date stays Stata's count from 1960, with its format beside it", async () => {
  const table = await converted({ variables: one("long", [0, 3653], { format: "%tdCCYY-NN-DD" }) });
  expect([table.column("x"), table.fields[0].metadata["stata.format"]]).toEqual([[0, 3653], "%tdCCYY-NN-DD"]);
});

test("pandas 58130: before Stata 8, bytes from 101 to 126 are data", async () => {
  const variables = one("byte", [101, 126, 127]);
  expect((await converted({ release: 111, variables })).column("x")).toEqual([101, 126, null]);
  expect((await converted({ release: 113, variables })).column("x")).toEqual([null, null, null]);
});

test.each([120, 121])("readstata13 85: release %i, with an alias variable, is read", async (release) => {
  const table = await converted({ release, variables: [{ name: "linked", type: "alias" }, ...one("byte", [7])] });
  expect(table.rows).toEqual([{ x: 7 }]);
});

test("haven 212: rows, long strings and labels that lie beyond 4 GiB are found", async () => {
  const blankRows = 2_100_000;
  const { before, after, rowWidth } = dtaParts({
    blankRows,
    valueLabels: { l: { 7: "Seven" } },
    variables: [
      { name: "wide", type: "str2045", values: ["last"] },
      { name: "long", type: "strL", values: ["far away"] },
      ...one("byte", [7], { valueLabels: "l" }),
    ],
  });
  const [path, tableDir] = [join(scratch(), "sparse.dta"), scratch()];
  writeFileSync(path, before);
  truncateSync(path, before.length + blankRows * rowWidth);
  appendFileSync(path, after);
  expect(blankRows * rowWidth).toBeGreaterThan(2 ** 32);

  await convertFile(path, tableDir);
  const { files, fields } = readSnapshot(tableDir);
  expect(
    await readParquet(files[0].localPath, "count(*)::INT AS n, max(wide) AS wide, max(long) AS long, sum(x)::INT AS x"),
  ).toEqual([{ n: blankRows + 1, wide: "last", long: "far away", x: 7 }]);
  expect(fields[2].metadata["stata.valueLabels"]).toBe('{"7":"Seven"}');
});

test("pandas 25772: a byte column with missing values stays a byte", async () => {
  const { fields, files } = await converted({ variables: one("byte", [1, null]) });
  expect(fields[0].type).toBe("byte");
  expect(await readParquet(files[0].localPath, "DISTINCT typeof(x) AS type")).toEqual([{ type: "TINYINT" }]);
});

test("UTF-8 that a width in bytes cut inside its last letter loses only that letter", async () => {
  const cut = (text: string, bytes = 1) => Buffer.from(text).subarray(0, -bytes);
  const values = [cut("กรุงเทพ"), cut("กรุงเทพ", 2), cut("Côte boisé"), latin("Bogotá"), latin("Côté")];
  for (const type of ["str20", "strL"]) {
    const table = await converted({ variables: one(type, values) });
    expect(table.column("x")).toEqual(["กรุงเท\uFFFD", "กรุงเท\uFFFD", "Côte bois\uFFFD", "Bogotá", "Côté"]);
    expect(table.warning("cut-text")).toContain("3 texts");
    expect(table.warning("not-utf8")).toContain("2 texts");
  }

  const { fields } = await converted({
    variables: one("byte", [1], { label: cut("จังหวัด"), valueLabels: "l" }),
    valueLabels: { l: { 1: cut("เหนือ") } },
  });
  expect(fields[0].metadata).toMatchObject({ comment: "จังหวั\uFFFD", "stata.valueLabels": '{"1":"เหนื\uFFFD"}' });
});
