import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { dictionary, dictionaryDigest, dictionaryOf } from "@/lib/core/dictionary/dictionary";
import { integer, text } from "@/lib/core/dictionary/dictionary-column";
import { readCommits, readParquet, readSnapshot, readTable } from "@/tests/support/delta";
import { aLake, people } from "@/tests/support/lake";

const adding = (column) => dictionaryOf([...dictionary.columns, column]);
const without = (name) => dictionaryOf(dictionary.columns.filter((column) => column.name !== name));
const retyping = (name, type) =>
  dictionaryOf(dictionary.columns.map((column) => (column.name === name ? { ...column, type } : column)));

/** Three slots stacked under today's dictionary, and then a lake that has another. */
async function changedTo(changed) {
  const before = aLake();
  const kenya = await before.load("KEN_2016_LFS_V01", [
    ...people("k"),
    { name: "age", type: "float", values: [30] },
    { name: "tenure", type: "float", values: [0.5] },
    { name: "zone2", type: "byte", values: [4] },
  ]);
  const uganda = await before.load("UGA_2017_LFS_V01", [...people("u"), { name: "age", type: "float", values: [0.5] }]);
  const rwanda = await before.load("RWA_2018_LFS_V01", people("r"));
  for (const revision of [kenya, uganda, rwanda]) await before.lake.replaceSlot("all", revision, [revision]);

  const after = aLake(changed, before.dataDir);
  const dir = after.stackDir("all");
  const restack = (revision, accepted?) => after.lake.replaceSlot("all", revision, [revision], undefined, accepted);
  const column = async (name) => Object.fromEntries((await readTable(dir)).map((row) => [row.pid, row[name]]));
  const typeOf = (name) => readSnapshot(dir).fields.find((field) => field.name === name)?.type;
  return { ...after, kenya, uganda, rwanda, dir, restack, column, typeOf };
}

test("an added column is measured, and filled slot by slot", async () => {
  const changed = adding(text("tenure", "Years in the job", { identifies: false }));
  const { lake, kenya, restack, column } = await changedTo(changed);
  expect(await lake.measureFit(kenya)).toMatchObject({ dictionaryDigest: changed.digest, unknownColumns: ["zone2"] });
  await restack(kenya);
  expect(await column("tenure")).toEqual({ k: "0.5", u: null, r: null });
  const digests = (await lake.stackContents("all")).map((revision) => [revision.country, revision.dictionaryDigest]);
  expect(Object.fromEntries(digests)).toEqual({ KEN: changed.digest, UGA: dictionaryDigest, RWA: dictionaryDigest });
});

test("so is an added pattern", async () => {
  const { kenya, restack, column } = await changedTo(adding(text("zone#", "Zone, level #", { identifies: false })));
  await restack(kenya);
  expect(await column("zone2")).toEqual({ k: "4", u: null, r: null });
});

test("a new loss shows before anything is restacked", async () => {
  const { lake, kenya, dir } = await changedTo(adding(integer("tenure", "Years in the job", { identifies: false })));
  expect((await lake.measureFit(kenya)).losses).toEqual([{ column: "tenure", stackType: "integer", values: 1 }]);
  expect(readCommits(dir)).toHaveLength(4);
});

test("a survey that the change does not affect keeps its file", async () => {
  const changed = adding(text("tenure", "Years in the job", { identifies: false }));
  const { rwanda, restack, dir, column } = await changedTo(changed);
  const paths = () => readSnapshot(dir).files.map(({ path }) => path);
  const before = paths();
  expect(await restack(rwanda)).toMatchObject([{ dictionaryDigest: changed.digest, tableVersion: 3 }]);
  expect(paths()).toEqual(before);
  expect(await column("countrycode")).toEqual({ k: "KEN", u: "UGA", r: "RWA" });
});

test("a removed column goes with the last slot of the earlier dictionary", async () => {
  const { lake, kenya, uganda, rwanda, restack, column, typeOf } = await changedTo(without("age"));
  expect((await lake.measureFit(uganda)).unknownColumns).toEqual(["age"]);
  await restack(kenya);
  expect(await column("age")).toEqual({ k: null, u: 0.5, r: null });
  await restack(uganda);
  await restack(rwanda);
  expect(typeOf("age")).toBeUndefined();
});

test("a retyped column changes in every slot in one commit", async () => {
  const { rwanda, restack, column, typeOf, dir } = await changedTo(retyping("age", "string"));
  await restack(rwanda);
  expect([typeOf("age"), await column("age")]).toEqual(["string", { k: "30", u: "0.5", r: null }]);
  expect(readCommits(dir)).toHaveLength(5);
  expect(await readParquet(readSnapshot(dir, 3).files[0].localPath, "age")).toEqual([{ age: 30 }]);
});

test("a retyped column waits while another slot would lose values that nobody accepted", async () => {
  const { kenya, uganda, restack, column, typeOf } = await changedTo(retyping("age", "integer"));
  await expect(restack(kenya)).rejects.toMatchObject({
    code: "STACK_RETYPE_LOSES",
    message: expect.stringContaining(uganda.label),
  });
  expect(typeOf("age")).toBe("double");
  await restack(kenya, new Set([uganda.label]));
  expect([typeOf("age"), await column("age")]).toEqual(["integer", { k: 30, u: null, r: null }]);
});

test("taking a revision out needs no survey table and no cache, whatever the dictionary", async () => {
  const before = aLake();
  const stays = await before.load("TZA_2020_ILFS_V01", [
    ...people("stays"),
    { name: "age", type: "byte", values: [9] },
  ]);
  const leaves = await before.load("TZA_2020_ZAN_V01", people("leaves"));
  await before.lake.replaceSlot("ouo", stays, [stays, leaves]);
  for (const dir of [before.tableDir(stays.table), before.tableDir(leaves.table), `${before.dataDir}/cache`]) {
    rmSync(dir, { recursive: true });
  }

  const { lake } = aLake(retyping("age", "string"), before.dataDir);
  expect(await lake.replaceSlot("ouo", stays, [stays])).toMatchObject([{ label: stays.label, dictionaryDigest }]);
  expect(await lake.purge("ouo", new Set([stays.label]))).toBe(1);
  expect(await readTable(before.stackDir("ouo"))).toMatchObject([{ pid: "stays", age: 9 }]);
});
