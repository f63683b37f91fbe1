import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dictionaryDigest } from "@/lib/core/dictionary/dictionary";
import { readCommits, readSnapshot, readTable } from "@/tests/support/delta";
import { aLake, dataFilesUnder, filesUnder, people } from "@/tests/support/lake";

describe("a stack", () => {
  test("starts as an empty table with the dictionary's columns", async () => {
    const { lake, stackDir } = aLake();
    expect(await Promise.all([lake.stackContents("ouo"), lake.stackContents("ouo")])).toEqual([[], []]);
    const { version, fields, metaData } = readSnapshot(stackDir("ouo"));
    expect(version).toBe(0);
    expect(fields).toContainEqual({
      name: "age",
      type: "double",
      nullable: true,
      metadata: { comment: "Age in years" },
    });
    expect(metaData.partitionColumns).toEqual(["countrycode", "year", "survname", "quarter"]);
    expect(metaData.configuration).toEqual({
      "delta.logRetentionDuration": "interval 36500 days",
      "delta.deletedFileRetentionDuration": "interval 36500 days",
    });
  });

  test("takes its keys from the folder, whatever the data says", async () => {
    const { lake, load, stackDir } = aLake();
    const revision = await load("THA_2021_LFS-Q2_V01", [
      { name: "year", type: "int", values: [2020] },
      { name: "survname", type: "str20", values: ["Labour Force Survey"] },
      { name: "quarter", type: "byte", values: [3] },
      { name: "gld_revision", type: "str5", values: ["other"] },
    ]);
    const { label } = revision;
    const slot = { country: "THA", year: 2021, quarter: "Q2" };
    const stacked = [{ ...slot, label, rows: 1, dictionaryDigest, tableVersion: 1, sourceVersion: 0 }];
    expect(revision.fit.unknownColumns).toEqual(["quarter", "gld_revision"]);
    expect(await lake.replaceSlot("all", slot, [revision])).toEqual(stacked);
    expect(await lake.stackContents("all")).toEqual([{ ...stacked[0], isPresent: true }]);
    expect(await readTable(stackDir("all"))).toMatchObject([
      { countrycode: "THA", year: 2021, survname: "LFS", quarter: "Q2", gld_revision: label, age: null },
    ]);
  });

  test("replaces a whole slot in one commit, whatever its survey names, and no other slot", async () => {
    const { lake, load, stackDir, pids } = aLake();
    const mainland = await load("TZA_2020_ILFS_V01", people("mainland"));
    const zanzibar = await load("TZA_2020_ZAN-ILFS_V01", people("zanzibar"));
    const renamed = await load("TZA_2020_LFS_V01", people("renamed"));
    const quarter = await load("TZA_2020_ILFS-Q1_V01", people("quarter"));
    await lake.replaceSlot("all", quarter, [quarter]);
    await lake.replaceSlot("all", mainland, [mainland, zanzibar]);
    const after = await lake.replaceSlot("all", mainland, [zanzibar, renamed]);

    expect(after.map(({ tableVersion }) => tableVersion)).toEqual([2, 3]);
    expect(await pids(stackDir("all"))).toEqual(["quarter", "renamed", "zanzibar"]);
    expect(await pids(stackDir("all"), 2)).toEqual(["mainland", "quarter", "zanzibar"]);
    expect(dataFilesUnder(stackDir("all"))).toHaveLength(4);
  });

  test("makes no commit when there is nothing to change", async () => {
    const { lake, load, stackDir } = aLake();
    const revision = await load("KEN_2016_LFS_V01", people("a"));
    await lake.replaceSlot("all", revision, []);
    await lake.replaceSlot("all", revision, [revision]);
    await lake.replaceSlot("all", revision, [revision]);
    expect(readCommits(stackDir("all"))).toHaveLength(2);
  });

  test("grows a patterned column in the commit that brings it, and keeps it for later slots", async () => {
    const { lake, load, stackDir } = aLake();
    const deep = await load("BRA_2019_PNADC_V01", [{ name: "SUBNATID4", type: "long", values: [3550308] }]);
    const plain = await load("KEN_2016_LFS_V01", people("a"));
    await lake.replaceSlot("all", deep, [deep]);
    await lake.replaceSlot("all", plain, [plain]);
    expect(await readTable(stackDir("all"))).toMatchObject([{ subnatid4: "3550308" }, { subnatid4: null }]);
    expect(readSnapshot(stackDir("all"), 1).fields.at(-1).metadata.comment).toBe("Area, level 4");
    expect(readCommits(stackDir("all"))[2].some((action) => action.metaData)).toBe(false);
  });

  test("holds a revision without rows", async () => {
    const { lake, load, stackDir } = aLake();
    const empty = await load("KEN_2016_LFS_V01", people());
    expect(await lake.replaceSlot("all", empty, [empty])).toMatchObject([{ label: empty.label, rows: 0 }]);
    expect(await readTable(stackDir("all"))).toEqual([]);
    expect(await lake.measureFit(empty)).toEqual(empty.fit);
  });

  test("is untouched when beforeCommit throws", async () => {
    const { lake, load, stackDir } = aLake();
    const revision = await load("KEN_2016_LFS_V01", people("a"));
    const refuse = () => Promise.reject(new Error("Restricted meanwhile."));
    await expect(lake.replaceSlot("ouo", revision, [revision], refuse)).rejects.toThrow("Restricted meanwhile.");
    expect(filesUnder(stackDir("ouo"))).toEqual(["_delta_log/00000000000000000000.json"]);
  });

  test("refuses a revision of another slot, one given twice and an empty key", async () => {
    const { lake, load } = aLake();
    const revision = await load("KEN_2016_LFS_V01", people("a"));
    for (const revisions of [[{ ...revision, year: 2017 }], [revision, revision], [{ ...revision, survey: "" }]]) {
      await expect(lake.replaceSlot("all", revision, revisions)).rejects.toMatchObject({ code: "STACK_SLOT_INVALID" });
    }
  });

  test("notices commits by another process, even one made while it was about to commit", async () => {
    const ours = aLake();
    const theirs = aLake(undefined, ours.dataDir).lake;
    const first = await ours.load("KEN_2016_LFS_V01", people("first"));
    const second = await ours.load("KEN_2016_LFS_V02", people("second"));
    await ours.lake.stackContents("all");
    await ours.lake.replaceSlot("all", second, [second], async () => {
      await theirs.replaceSlot("all", first, [first]);
    });
    expect(await ours.pids(ours.stackDir("all"))).toEqual(["second"]);
    expect(await theirs.stackContents("all")).toMatchObject([{ label: second.label, tableVersion: 2 }]);
    expect(dataFilesUnder(ours.stackDir("all"))).toHaveLength(2);
  });

  test("is built again after its folder is deleted or one of its files is lost", async () => {
    const { lake, load, stackDir, pids } = aLake();
    const revision = await load("KEN_2016_LFS_V01", people("a"));
    await lake.replaceSlot("all", revision, [revision]);
    rmSync(stackDir("all"), { recursive: true });
    expect(await lake.stackContents("all")).toEqual([]);
    await lake.replaceSlot("all", revision, [revision]);
    rmSync(readSnapshot(stackDir("all")).files[0].localPath);
    await lake.replaceSlot("all", revision, [revision]);
    expect(await pids(stackDir("all"))).toEqual(["a"]);
  });
});

describe("the rows of a stack", () => {
  const cached = (dataDir: string, extension: string) =>
    filesUnder(join(dataDir, "cache"))
      .filter((name) => name.endsWith(extension))
      .map((name) => join(dataDir, "cache", name));

  test.each([
    ["in the cache", () => {}],
    ["gone from the cache", (dataDir) => rmSync(join(dataDir, "cache"), { recursive: true })],
    ["behind a torn note", (dataDir) => cached(dataDir, ".json").forEach((path) => writeFileSync(path, "{"))],
    [
      "swapped in the cache",
      (dataDir) => {
        const paths = cached(dataDir, ".parquet");
        const contents = paths.map((path) => readFileSync(path)).reverse();
        paths.forEach((path, i) => writeFileSync(path, contents[i]));
      },
    ],
  ])("are the pinned revision's and not the last one loaded, when %s", async (_, harm) => {
    const { lake, load, stackDir, dataDir, pids } = aLake();
    const approved = await load("KEN_2016_LFS_V01", people("open"));
    await load("KEN_2016_LFS_V02", people("confidential"));
    harm(dataDir);
    await Promise.all((["all", "ouo"] as const).map((stack) => lake.replaceSlot(stack, approved, [approved])));

    expect(await pids(stackDir("ouo"))).toEqual(["open"]);
    const [all, ouo] = ["all", "ouo"].map((stack) => statSync(readSnapshot(stackDir(stack)).files[0].localPath));
    expect(all.ino).toBe(ouo.ino);
    expect(filesUnder(join(dataDir, "tmp"))).toEqual([]);
  });

  test.each([1, 2])("are never read from version %i, which holds something else", async (tableVersion) => {
    const { lake, load } = aLake();
    const approved = await load("KEN_2016_LFS_V01", people("open"));
    await load("KEN_2016_LFS_V02", people("confidential"));
    await expect(lake.replaceSlot("ouo", approved, [{ ...approved, tableVersion }])).rejects.toMatchObject({
      code: "REVISION_NOT_IN_TABLE",
    });
    expect(await lake.stackContents("ouo")).toEqual([]);
  });
});
