import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CuratorError } from "@/lib/base/errors";
import { dictionaryDigest } from "@/lib/core/dictionary/dictionary";
import { readCommits, readSnapshot, readTable } from "@/tests/support/delta";
import { dta } from "@/tests/support/dta";
import { aLake, dataFilesUnder, people } from "@/tests/support/lake";

const survey = [
  { name: "countrycode", type: "str3", values: ["KEN", "ken", "UGA", ""] },
  { name: "year", type: "int", values: [2016, 2015, 2015, null] },
  { name: "harmonization", type: "str9", values: ["", "GLD-Light", "GLD-Light", ""] },
  { name: "hhid", type: "str4", values: ["", "", "", "h1"] },
  { name: "educy", type: "float", values: [12, 0.5, 0.5, ".a"], label: "Person's schooling" },
  { name: "extra", type: "byte", values: [1, 2, 3, 4] },
];

describe("loading a revision", () => {
  test("reports what the file holds and how it fits the stack", async () => {
    const { load } = aLake();
    expect(await load("KEN_2016_LFS_V01", survey)).toMatchObject({
      tableVersion: 0,
      rows: 4,
      harmonization: "GLD-Light",
      householdLevel: true,
      variables: expect.arrayContaining([
        { name: "educy", type: "float", label: "Person's schooling" },
        { name: "year", type: "short", label: null },
      ]),
      fit: {
        dictionaryDigest,
        losses: [{ column: "educy", stackType: "integer", values: 2 }],
        unknownColumns: ["extra"],
        rowsOfOtherCountry: 1,
        rowsOfOtherYear: 2,
      },
      warnings: [{ code: "lettered-missing" }],
    });
  });

  test("a variable outside the dictionary is named only if some row has a value for it", async () => {
    const { lake, load } = aLake();
    const [blank, missing] = [Array(70_000).fill(""), Array(70_000).fill(null)];
    const revision = await load("KEN_2016_LFS_V01", [
      { name: "no_name", type: "str2", values: blank.with(5, " ") },
      { name: "no_phone", type: "long", values: missing.with(5, ".a") },
      { name: "last_name", type: "str2", values: blank.with(-1, "Bo") },
      { name: "first_zero", type: "byte", values: missing.with(0, 0) },
    ]);
    expect(revision.fit.unknownColumns).toEqual(["last_name", "first_zero"]);
    expect((await lake.measureFit(revision)).unknownColumns).toEqual(["last_name", "first_zero"]);
  });

  test("empty household identifiers are none, and one in the last of many rows counts", async () => {
    const { load } = aLake();
    const blank = Array(70_000).fill("");
    const without = await load("KEN_2016_LFS_V01", [{ name: "hhid", type: "str2", values: blank }]);
    const withOne = await load("KEN_2016_LFS_V02", [{ name: "HHID", type: "str2", values: [...blank, "7"] }]);
    expect([without.householdLevel, without.harmonization, withOne.householdLevel]).toEqual([false, null, true]);
  });

  test("each revision replaces the rows and the schema, and earlier ones stay readable", async () => {
    const { load, tableDir } = aLake();
    await load("KEN_2016_LFS_V01", people("a", "b"));
    const second = await load("KEN_2016_LFS_V02", [{ name: "age", type: "byte", values: [30] }]);
    const dir = tableDir(second.table);
    expect(await readTable(dir, 0)).toEqual([{ pid: "a" }, { pid: "b" }]);
    expect(await readTable(dir)).toEqual([{ age: 30 }]);
    expect(readSnapshot(dir).metaData.id).toBe(readSnapshot(dir, 0).metaData.id);
  });

  test("a retry adopts its commit, with neither the file nor the cache, and reports the same", async () => {
    const { lake, load, offer, tableDir, dataDir } = aLake();
    const { revision, source } = offer("KEN_2016_LFS_V01", survey);
    const first = await lake.loadRevision(revision, source);
    await load("KEN_2016_LFS_V02", people("later"));
    rmSync(source.localPath);
    expect(await lake.loadRevision(revision, source)).toEqual(first);
    rmSync(join(dataDir, "cache"), { recursive: true });
    expect(await aLake(undefined, dataDir).lake.loadRevision(revision, source)).toEqual(first);
    expect(readCommits(tableDir(revision.table))).toHaveLength(2);
  });

  test("a half-copied file fails for good, by name, and leaves no trace", async () => {
    const { load, dataDir } = aLake();
    const error = await load("KEN_2016_LFS_V01", dta({ variables: survey }).subarray(0, -60)).catch((error) => error);
    expect(error).toBeInstanceOf(CuratorError);
    expect(error).toMatchObject({ code: "DTA_TRUNCATED", transient: false, nextStep: expect.stringMatching(/again/) });
    expect(error.message).toContain("KEN_2016_LFS_V01.dta");
    expect(readdirSync(dataDir, { recursive: true })).toEqual(["tmp"]);
    expect((await load("KEN_2016_LFS_V01", survey)).tableVersion).toBe(0);
  });

  test("nothing is committed when beforeCommit throws", async () => {
    const { lake, offer, dataDir } = aLake();
    const { revision, source } = offer("KEN_2016_LFS_V01", survey);
    const beforeCommit = () => Promise.reject(new Error("The file changed."));
    await expect(lake.loadRevision(revision, { ...source, beforeCommit })).rejects.toThrow("The file changed.");
    expect(readdirSync(dataDir, { recursive: true })).toEqual(["tmp"]);
  });

  test.each(["../outside", "", "gld_harmonized_ouo"])("the table name '%s' is refused", async (table) => {
    const { lake, offer } = aLake();
    const { revision, source } = offer("KEN_2016_LFS_V01", survey);
    await expect(lake.loadRevision({ ...revision, table }, source)).rejects.toMatchObject({
      code: "TABLE_NAME_UNUSABLE",
    });
  });

  test("the log holds no value of any row", async () => {
    const { lake, load, dataDir } = aLake();
    const revision = await load("KEN_2016_LFS_V01", people("secret-1", "secret-2"));
    await lake.replaceSlot("ouo", revision, [revision]);
    for (const table of readdirSync(join(dataDir, "lake"))) {
      expect(JSON.stringify(readCommits(join(dataDir, "lake", table)))).not.toMatch(/secret|minValues|maxValues/);
    }
  });
});

describe("redo", () => {
  test("makes no commit when the result is the same", async () => {
    const { load, tableDir } = aLake();
    const first = await load("KEN_2016_LFS_V01", survey);
    expect(await load("KEN_2016_LFS_V01", survey, { redo: true })).toEqual(first);
    expect(readCommits(tableDir(first.table))).toHaveLength(1);
    expect(dataFilesUnder(tableDir(first.table))).toHaveLength(1);
  });

  test.each([
    ["a value", people("a", "c")],
    ["a label", [{ ...people("a", "b")[0], label: "Person" }]],
  ])("commits when %s comes out differently, and the stack follows", async (_, variables) => {
    const { lake, load, offer, stackDir, pids } = aLake();
    const first = await load("KEN_2016_LFS_V01", people("a", "b"));
    await lake.replaceSlot("all", first, [first]);
    const { tableVersion } = await lake.loadRevision(first, offer("KEN_2016_LFS_V01", variables).source, {
      redo: true,
    });
    expect(tableVersion).toBe(1);
    expect(await lake.replaceSlot("all", first, [{ ...first, tableVersion }])).toMatchObject([{ sourceVersion: 1 }]);
    expect(await pids(stackDir("all"))).toEqual(variables[0].values);
  });

  test.each([
    ["missing", (path) => rmSync(path)],
    ["damaged", (path) => writeFileSync(path, readFileSync(path).fill(7, 20, 21))],
  ])("repairs a revision whose file is %s, in its own table version", async (_, harm) => {
    const { lake, load, tableDir, pids } = aLake();
    const first = await load("KEN_2016_LFS_V01", people("a", "b"));
    harm(readSnapshot(tableDir(first.table)).files[0].localPath);
    await expect(lake.measureFit(first)).rejects.toMatchObject({ code: "REVISION_FILES_DAMAGED" });
    expect((await load("KEN_2016_LFS_V01", people("a", "b"), { redo: true })).tableVersion).toBe(0);
    expect((await load("KEN_2016_LFS_V01", people("a", "b"))).tableVersion).toBe(0);
    expect(await pids(tableDir(first.table))).toEqual(["a", "b"]);
  });
});

describe("the head of a survey table", () => {
  test("is restored, with its schema, after an older version arrives late", async () => {
    const { lake, load, tableDir } = aLake();
    const newer = await load("KEN_2016_LFS_V02", survey);
    const older = await load("KEN_2016_LFS_V01", people("old"));
    await lake.restoreHead(newer);
    await lake.restoreHead(newer);

    const dir = tableDir(newer.table);
    expect(await readTable(dir)).toEqual(await readTable(dir, 0));
    expect(readSnapshot(dir).metaData).toEqual(readSnapshot(dir, 0).metaData);
    expect((await load("KEN_2016_LFS_V02", survey)).tableVersion).toBe(0);

    rmSync(readSnapshot(dir, 1).files[0].localPath);
    const versions = [
      { version: 0, label: newer.label, rows: 4, filesPresent: true },
      { version: 1, label: older.label, rows: 1, filesPresent: false },
      { version: 2, label: newer.label, rows: 4, filesPresent: true },
    ];
    expect(await lake.describeTable(newer.table)).toEqual({ versions, head: versions[2] });
  });

  test("is null for a table that does not exist, and asking makes none", async () => {
    const { lake, tableDir } = aLake();
    expect(await lake.describeTable("ken_2016_lfs")).toEqual({ versions: [], head: null });
    expect(existsSync(tableDir("ken_2016_lfs"))).toBe(false);
  });
});
