import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { readParquet, readSnapshot, readTable } from "@/tests/support/delta";
import { aLake, dataFilesUnder, people } from "@/tests/support/lake";

async function twoCountries() {
  const made = aLake();
  const open = await made.load("KEN_2016_LFS_V01", people("open"));
  const earlier = await made.load("EGY_2018_LFS_V01", people("earlier"));
  const later = await made.load("EGY_2018_LFS_V02", people("later"));
  for (const stack of ["all", "ouo"] as const) {
    for (const revision of [open, earlier, later]) await made.lake.replaceSlot(stack, revision, [revision]);
  }
  return { ...made, open, earlier, later, ouo: made.stackDir("ouo") };
}

test("after a purge no version and no file of the stack gives the rows, and the other stack keeps its history", async () => {
  const { lake, open, later, ouo, stackDir, tableDir, pids } = await twoCountries();
  await lake.replaceSlot("ouo", later, []);
  expect(await lake.purge("ouo", new Set([open.label]))).toBe(2);

  expect(await pids(ouo)).toEqual(["open"]);
  for (const version of [2, 3]) await expect(readTable(ouo, version)).rejects.toThrow(/No files found/);
  const [left, ...others] = dataFilesUnder(ouo);
  expect([await readParquet(join(ouo, left), "pid"), others]).toEqual([[{ pid: "open" }], []]);
  expect(readdirSync(ouo).sort()).toEqual(["_delta_log", "countrycode=KEN"]);

  expect(await pids(stackDir("all"), 2)).toEqual(["earlier", "open"]);
  expect(await pids(tableDir(later.table))).toEqual(["later"]);
  expect(await lake.purge("ouo", new Set([open.label]))).toBe(0);
});

test("a purge takes files that no commit names, whatever they are called, and empty folders", async () => {
  const { lake, open, later, ouo } = await twoCountries();
  const { localPath } = readSnapshot(ouo).files.at(-1);
  copyFileSync(localPath, join(ouo, "countrycode=KEN", "copy.bak"));
  writeFileSync(join(ouo, basename(localPath)), "PAR1, half copied");
  mkdirSync(join(ouo, "countrycode=ZZA", "year=2000"), { recursive: true });
  await lake.replaceSlot("ouo", later, []);
  expect(await lake.purge("ouo", new Set([open.label]))).toBe(4);
  expect(dataFilesUnder(ouo)).toHaveLength(1);
  expect(existsSync(join(ouo, "countrycode=ZZA"))).toBe(false);
});

test("a purge keeps the history of allowed revisions", async () => {
  const { lake, open, earlier, later, ouo, pids } = await twoCountries();
  expect(await lake.purge("ouo", new Set([open.label, earlier.label, later.label]))).toBe(0);
  expect(await pids(ouo, 2)).toEqual(["earlier", "open"]);
});

test("a purge refuses while the head holds a revision that is not allowed", async () => {
  const { lake, open, ouo } = await twoCountries();
  await expect(lake.purge("ouo", new Set([open.label]))).rejects.toMatchObject({ code: "PURGE_STILL_STACKED" });
  expect(dataFilesUnder(ouo)).toHaveLength(3);
});

test("a purged revision can be stacked again, and earlier versions still do not give it", async () => {
  const { lake, open, later, ouo, pids } = await twoCountries();
  await lake.replaceSlot("ouo", later, []);
  await lake.purge("ouo", new Set([open.label]));
  await lake.replaceSlot("ouo", later, [later]);
  expect(await pids(ouo)).toEqual(["later", "open"]);
  await expect(readTable(ouo, 3)).rejects.toThrow(/No files found/);
});

test("a stack that does not exist yet has nothing to purge", async () => {
  expect(await aLake().lake.purge("ouo", new Set())).toBe(0);
});
