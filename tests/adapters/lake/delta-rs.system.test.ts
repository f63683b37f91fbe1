import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dictionary, dictionaryOf } from "@/lib/core/dictionary/dictionary";
import { readTable, readWithDeltaRs, runDeltaRs } from "@/tests/support/delta";
import { aLake, people } from "@/tests/support/lake";
import { describeWith, python, shared } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";

const byPid = (rows) => rows.toSorted((a, b) => a.pid.localeCompare(b.pid));

function removeCommitsBefore(dir: string, version: number) {
  const log = join(dir, "_delta_log");
  for (const name of readdirSync(log)) if (parseInt(name, 10) < version) rmSync(join(log, name));
}

describeWith(["peers"], "delta-rs", () => {
  test("reads every version of a survey table with its comments, and summaries, empty or not", async () => {
    const { lake, load, tableDir } = aLake();
    const newer = await load("KEN_2016_LFS_V03", [
      { name: "age", type: "byte", values: [30, null], label: "Person's âge" },
    ]);
    await load("KEN_2016_LFS_V01", people("a"));
    await load("KEN_2016_LFS_V02", people());
    await lake.restoreHead(newer);
    const columns = [{ name: "ingested", type: "boolean", comment: "Loaded" }] as const;
    await lake.writeSummary("_ingestion_metadata", columns, []);
    await lake.writeSummary("_ingestion_metadata", columns, [{ ingested: true }]);

    const [dir, summary] = [tableDir(newer.table), tableDir("_ingestion_metadata")];
    const ages = { comments: { age: "Person's âge" }, rows: [{ age: 30 }, { age: null }] };
    const versions = [0, 1, 2].map((version) => ({ dir, version }));
    expect(await readWithDeltaRs(...versions, { dir }, { dir: summary, version: 0 }, { dir: summary })).toEqual([
      { version: 0, ...ages },
      { version: 1, comments: { pid: null }, rows: [{ pid: "a" }] },
      { version: 2, comments: { pid: null }, rows: [] },
      { version: 3, ...ages },
      { version: 0, comments: { ingested: "Loaded" }, rows: [] },
      { version: 1, comments: { ingested: "Loaded" }, rows: [{ ingested: true }] },
    ]);
  });

  test("reads a stack with awkward keys, a grown and retyped schema, and a purge behind it", async () => {
    const { lake, load, stackDir, dataDir } = aLake();
    const awkward = { ...(await load("KEN_2016_LFS_V01", people("a"))), survey: "A B/C=D%20:É'#?+" };
    const deep = await load("THA_2021_LFS-Q2_V01", [
      ...people("b"),
      { name: "subnatid5", type: "byte", values: [5] },
      { name: "male", type: "byte", values: [1] },
    ]);
    const secret = await load("EGY_2018_LFS_V01", people("secret"));
    for (const revision of [awkward, deep, secret]) await lake.replaceSlot("ouo", revision, [revision]);
    await lake.replaceSlot("ouo", secret, []);
    await lake.purge("ouo", new Set([awkward.label, deep.label]));
    const retyped = dictionary.columns.map((column) =>
      column.name === "male" ? { ...column, type: "string" } : column,
    );
    await aLake(dictionaryOf(retyped), dataDir).lake.replaceSlot("ouo", deep, [deep]);

    const dir = stackDir("ouo");
    const [empty, head] = await readWithDeltaRs({ dir, version: 0 }, { dir });
    expect(empty.rows).toEqual([]);
    expect(head.comments).toMatchObject({ lstatus: "Labour status", subnatid5: "Area, level 5" });
    expect(byPid(head.rows)).toMatchObject([
      { pid: "a", survname: awkward.survey, quarter: "NA", year: 2016, subnatid5: null, male: null },
      { pid: "b", survname: "LFS", quarter: "Q2", year: 2021, subnatid5: "5", male: "1" },
    ]);
    expect(await lake.countStackRows("ouo")).toMatchObject({ leftovers: [], damagedFiles: [] });
    await expect(readWithDeltaRs({ dir, version: 3 })).rejects.toThrow(/not found/i);
  });

  test("reads our checkpoint, and we read and build on its own", async () => {
    const { lake, load, stackDir, dataDir } = aLake();
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    const ugandas = [await load("UGA_2017_LFS_V01", people("u1")), await load("UGA_2017_LFS_V02", people("u2"))];
    await lake.replaceSlot("all", kenya, [kenya]);
    for (let i = 0; i < 100; i++) await lake.replaceSlot("all", ugandas[0], [ugandas[i % 2]]);
    const dir = stackDir("all");
    const contents = await lake.stackContents("all");

    removeCommitsBefore(dir, 100);
    const [{ version, rows }] = await readWithDeltaRs({ dir, columns: ["pid", "year"] });
    expect([version, byPid(rows)]).toEqual([
      101,
      [
        { pid: "k", year: 2016 },
        { pid: "u2", year: 2017 },
      ],
    ]);

    await runDeltaRs("DeltaTable(args).create_checkpoint()", dir);
    removeCommitsBefore(dir, 101);
    const reopened = aLake(undefined, dataDir).lake;
    expect(await reopened.stackContents("all")).toEqual(expect.arrayContaining(contents));
    expect(await reopened.replaceSlot("all", ugandas[0], [ugandas[0]])).toMatchObject([{ tableVersion: 102 }]);
  });

  test("rows that it adds to a stack belong to no revision, and go when their slot is replaced", async () => {
    const { lake, load, stackDir, pids } = aLake();
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    await lake.replaceSlot("ouo", kenya, [kenya]);
    const dir = stackDir("ouo");
    const script =
      "from deltalake import write_deltalake\nwrite_deltalake(args, DeltaTable(args).to_pyarrow_table(), mode='append')";
    await runDeltaRs(script, dir);

    expect(await lake.stackContents("ouo")).toMatchObject([
      { label: kenya.label },
      { label: "unknown", sourceVersion: null },
    ]);
    await expect(lake.purge("ouo", new Set([kenya.label]))).rejects.toMatchObject({ code: "PURGE_STILL_STACKED" });
    await lake.replaceSlot("ouo", kenya, [kenya]);
    expect([await lake.purge("ouo", new Set([kenya.label])), await pids(dir)]).toEqual([1, ["k"]]);
  });
});

describeWith(["shared", "peers"], "a file with all of GLD's variables", () => {
  test("is the same in pandas and in its survey table, and the same in a stack by either route", async () => {
    const path = join(scratch(), "gld.dta");
    execFileSync(python, ["-B", shared("peers/make_gld_dta.py"), path, "3000", "1"]);
    const { lake, load, tableDir, stackDir, dataDir } = aLake();
    const revision = await load("ZZA_2020_LFS_V01", readFileSync(path));
    expect(revision.fit).toMatchObject({ losses: [], unknownColumns: ["migrated_from"], rowsOfOtherYear: 0 });
    const verdict = execFileSync(python, ["-B", shared("peers/check_delta.py"), path, tableDir(revision.table)]);
    expect(String(verdict)).toMatch(/^ok/);

    await lake.replaceSlot("all", revision, [revision]);
    rmSync(join(dataDir, "cache"), { recursive: true });
    await lake.replaceSlot("ouo", revision, [revision]);
    const [{ rows }] = await readWithDeltaRs({ dir: stackDir("all") });
    expect(rows).toHaveLength(3000);
    expect(JSON.stringify(await readTable(stackDir("ouo"))) === JSON.stringify(rows)).toBe(true);
  });
});
