import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DeltaTable } from "@/lib/formats/delta/delta-table";
import { isCheckpointDue } from "@/lib/formats/delta/log";
import { field, filesOf } from "@/lib/formats/delta/snapshot";
import { readCommits, readSnapshot } from "@/tests/support/delta";
import { aLake, dataFilesUnder, filesUnder, people } from "@/tests/support/lake";
import { scratch } from "@/tests/support/scratch";

const logFile = (dir: string, version: number, kind = "json") =>
  join(dir, "_delta_log", `${String(version).padStart(20, "0")}.${kind}`);

describe("checkpoints", () => {
  /** Each commit adds a file, and every third removes one too. */
  async function busyTable(commits: number) {
    const table = new DeltaTable(scratch());
    const path = join(scratch(), "data");
    writeFileSync(path, "rows");
    const definition = { fields: [field("k", "string", { comment: "Key" })], partitionColumns: ["k"] };
    for (let i = 0; i < commits; i++) {
      await table.transact((head) => ({
        operation: "WRITE",
        note: "",
        definition,
        transactionId: `load ${i % 7}`,
        add: [{ path, rows: 1, size: 4, tags: { n: String(i) }, partitionValues: { k: `k${i}` } }],
        remove: i % 3 === 0 ? filesOf(head).slice(0, 1) : [],
        tidy: `k=k${i}`,
      }));
    }
    return table;
  }
  const stateOf = async (table: DeltaTable) => {
    const { version, metadata, files, removed, transactions } = (await table.log.head())!;
    const live = files.values().map((file) => ({ ...file, dataChange: null }));
    return {
      version,
      live,
      removed: new Set(removed.values().map(({ path }) => path)),
      transactions,
      schema: metadata.schemaString,
    };
  };

  test("stand in for the commits before them, which in turn stand in for a damaged one", async () => {
    const table = await busyTable(103);
    const expected = await stateOf(table);
    const checkpoint = logFile(table.dir, 100, "checkpoint.parquet");
    const whole = readFileSync(checkpoint);
    expect(JSON.parse(readFileSync(join(table.dir, "_delta_log/_last_checkpoint"), "utf8")).version).toBe(100);

    writeFileSync(checkpoint, whole.subarray(0, 500));
    expect(await stateOf(new DeltaTable(table.dir))).toEqual(expected);

    writeFileSync(checkpoint, whole);
    for (let version = 0; version <= 100; version++) rmSync(logFile(table.dir, version));
    expect(await stateOf(new DeltaTable(table.dir))).toEqual(expected);
  });

  test.each([700, 7_000, 70_000])("list each file only a few times while a stack grows to %i", (slots) => {
    const sizes = Array.from({ length: slots }, (_, size) => size);
    const due = sizes.filter((size) => isCheckpointDue({ version: size, files: { size }, removed: { size: 0 } }));
    expect(due.reduce((sum, size) => sum + size) / slots).toBeLessThan(10);
    expect(due.at(-1)).toBeGreaterThan(0.8 * slots);
  });

  test("are not even needed by a writer that has read the log once", async () => {
    const table = await busyTable(5);
    for (let version = 0; version < 4; version++) writeFileSync(logFile(table.dir, version), "not read again");
    expect((await table.transact(() => ({ operation: "WRITE", note: "" }))).version).toBe(5);
  });
});

describe("a table that we cannot safely write", () => {
  const withMetadata = (change) => (metaData) => ({ metaData: { ...metaData, ...change(metaData) } });
  const deletionVectors = { minReaderVersion: 3, minWriterVersion: 7, writerFeatures: ["deletionVectors"] };

  test.each([
    ["deletionVectors", () => ({ protocol: deletionVectors })],
    ["reader 1 and writer 4", () => ({ protocol: { minReaderVersion: 1, minWriterVersion: 4 } })],
    ["append-only", withMetadata(() => ({ configuration: { "delta.appendOnly": "true" } }))],
    ["constraint", withMetadata(({ schemaString }) => ({ schemaString: schemaString.replace("true", "false") }))],
  ])("is refused, naming %s, even if it became so after our last commit", async (obstacle, action) => {
    const { lake, load, stackDir } = aLake();
    const revision = await load("KEN_2016_LFS_V01", people("a"));
    await lake.replaceSlot("all", revision, [revision]);
    const dir = stackDir("all");
    writeFileSync(logFile(dir, 2), JSON.stringify(action(readSnapshot(dir).metaData)));
    const before = filesUnder(dir);

    const refusal = { code: "DELTA_UNSUPPORTED", message: expect.stringContaining(obstacle) };
    await expect(lake.replaceSlot("all", revision, [])).rejects.toMatchObject(refusal);
    await expect(lake.purge("all", new Set([revision.label]))).rejects.toMatchObject(refusal);
    expect(filesUnder(dir)).toEqual(before);
  });

  test.each([
    ["a gap", (dir) => rmSync(logFile(dir, 1))],
    ["no first commit", (dir) => rmSync(logFile(dir, 0))],
    ["an empty commit", (dir) => writeFileSync(logFile(dir, 2), "")],
  ])("is one whose log has %s", async (_, harm) => {
    const { lake, load, tableDir } = aLake();
    for (const version of ["V01", "V02", "V03"]) await load(`KEN_2016_LFS_${version}`, people(version));
    harm(tableDir("ken_2016_lfs"));
    await expect(load("KEN_2016_LFS_V04", people("d"))).rejects.toMatchObject({ code: "DELTA_LOG_DAMAGED" });
    expect(await lake.removeLeftovers()).toBe(0);
    expect(dataFilesUnder(tableDir("ken_2016_lfs"))).toHaveLength(3);
  });
});

test("writers that race for one table each get a version, and leave no file behind", async () => {
  const { load, tableDir } = aLake();
  const loaded = await Promise.all([1, 2, 3, 4].map((n) => load(`KEN_2016_LFS_V0${n}`, people(`p${n}`))));
  expect(loaded.map(({ tableVersion }) => tableVersion).sort()).toEqual([0, 1, 2, 3]);
  const dir = tableDir("ken_2016_lfs");
  const committed = readCommits(dir).flatMap((actions) => actions.flatMap(({ add }) => add?.path ?? []));
  expect(dataFilesUnder(dir)).toEqual(committed.sort());
});

describe("a file that a killed writer never committed", () => {
  function plantBeside(path: string) {
    const stray = join(dirname(path), `part-${randomUUID()}.parquet`);
    copyFileSync(path, stray);
    return stray;
  }

  test("goes with the next commit to its table or slot", async () => {
    const { lake, load, tableDir, stackDir } = aLake();
    const first = await load("KEN_2016_LFS_V01", people("a"));
    await lake.replaceSlot("all", first, [first]);
    const strays = [tableDir(first.table), stackDir("all")].map((dir) =>
      plantBeside(readSnapshot(dir).files[0].localPath),
    );
    const second = await load("KEN_2016_LFS_V02", people("b"));
    await lake.replaceSlot("all", second, [second]);
    expect(strays.filter(existsSync)).toEqual([]);
    expect(dataFilesUnder(stackDir("all"))).toHaveLength(2);
  });

  test("but not if a gap in the log hides the commit that names it", async () => {
    const { lake, load, stackDir, dataDir } = aLake();
    await lake.stackContents("all");
    const { lake: other } = aLake(undefined, dataDir);
    for (const survey of ["KEN_2016_LFS_V01", "UGA_2017_LFS_V01"]) {
      const revision = await load(survey, people(survey));
      await other.replaceSlot("all", revision, [revision]);
    }
    rmSync(logFile(stackDir("all"), 1));

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60 * 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await lake.removeLeftovers()).toBe(0);
  });

  test("or else after an hour, as does a table that never got its first commit", async () => {
    const { lake, load, tableDir, pids } = aLake();
    await load("KEN_2016_LFS_V01", people("a"));
    await load("KEN_2016_LFS_V02", people("b"));
    const dir = tableDir("ken_2016_lfs");
    plantBeside(readSnapshot(dir).files[0].localPath);
    writeFileSync(join(dir, "notes.txt"), "Someone else's.");
    mkdirSync(join(tableDir("uga_2017_lfs"), "_delta_log"), { recursive: true });
    writeFileSync(join(tableDir("uga_2017_lfs"), "_delta_log", ".half.tmp"), "{");
    writeFileSync(join(tableDir("uga_2017_lfs"), `part-${randomUUID()}.parquet`), "rows");
    expect(await lake.removeLeftovers()).toBe(0);

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60 * 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await lake.removeLeftovers()).toBe(3);
    expect(existsSync(tableDir("uga_2017_lfs"))).toBe(false);
    expect([await pids(dir, 0), await pids(dir), existsSync(join(dir, "notes.txt"))]).toEqual([["a"], ["b"], true]);
  });
});
