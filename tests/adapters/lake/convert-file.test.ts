import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convertFile } from "@/lib/adapters/lake/local/convert-file";
import { readTable } from "@/tests/support/delta";
import { dta } from "@/tests/support/dta";
import { aLake, converted, filesUnder, people } from "@/tests/support/lake";
import { scratch } from "@/tests/support/scratch";

test("converting into an earlier result makes its next version, and reports progress", async () => {
  const { path, tableDir, result } = await converted({ variables: people("a") });
  expect(result).toEqual({ rows: 1, variables: 1, tableVersion: 0, warnings: [] });
  writeFileSync(path, dta({ variables: people("b", "c") }));
  const progress = [];
  expect(await convertFile(path, tableDir, (...step) => progress.push(step))).toMatchObject({ tableVersion: 1 });
  expect(progress).toEqual([[2, 2]]);
  expect([await readTable(tableDir, 0), await readTable(tableDir)]).toEqual([
    [{ pid: "a" }],
    [{ pid: "b" }, { pid: "c" }],
  ]);
});

test("a file, a folder of other things and a survey table of the lake are all refused, untouched", async () => {
  const { path } = await converted({ variables: people("a") });
  const { load, tableDir } = aLake();
  const surveyTable = tableDir((await load("KEN_2016_LFS_V01", people("k"))).table);
  const [documents, plainParquet] = [scratch(), scratch()];
  writeFileSync(join(documents, "notes.txt"), "Mine.");
  writeFileSync(join(plainParquet, `part-${randomUUID()}.parquet`), "Also mine.");

  await expect(convertFile(path, path)).rejects.toMatchObject({ code: "CONVERT_FOLDER_IN_USE" });
  for (const dir of [surveyTable, documents, plainParquet]) {
    const before = filesUnder(dir);
    await expect(convertFile(path, dir)).rejects.toMatchObject({ code: "CONVERT_FOLDER_IN_USE" });
    expect(filesUnder(dir)).toEqual(before);
  }
});

test("a path that is no file is refused, and makes no folder", async () => {
  const dir = scratch();
  await expect(convertFile(join(dir, "absent.dta"), join(dir, "table"))).rejects.toMatchObject({
    code: "NO_FILE",
  });
  await expect(convertFile(dir, join(dir, "table"))).rejects.toMatchObject({ code: "DTA_NOT_STATA" });
  expect(readdirSync(dir)).toEqual([]);
});

test("what a killed run left does not stand in the way, and is cleared", async () => {
  const { path } = await converted({ variables: people("a") });
  const dir = scratch();
  for (const folder of ["_delta_log", "_converting-abc"]) mkdirSync(join(dir, folder));
  writeFileSync(join(dir, `part-${randomUUID()}.parquet`), "Never committed.");
  await convertFile(path, dir);
  expect(readdirSync(dir)).toHaveLength(2);
  expect(await readTable(dir)).toEqual([{ pid: "a" }]);
});
