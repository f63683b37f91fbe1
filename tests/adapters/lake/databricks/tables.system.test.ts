import { appendFileSync, cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { asyncBufferFromFile, parquetMetadataAsync } from "hyparquet";
import { expect, test } from "vitest";
import { markOf } from "@/lib/adapters/lake/stack/revision-marks";
import { anAdapterState } from "@/tests/adapters/catalog/a-study";
import { aDatabricksLake, describeWithSpark, smallDictionary } from "@/tests/adapters/lake/contract-lakes";
import { flipBitOf } from "@/tests/support/delta";
import { dta } from "@/tests/support/dta";
import { filesUnder, people } from "@/tests/support/lake";

const refused = (call, code) => expect(call).rejects.toMatchObject({ code });
const labels = (...revisions) => new Set(revisions.map(({ label }) => label));
const ADOPTION = { by: "Ana", at: "2026-01-01T00:00:00Z" };
const SUMMARY = [{ name: "country", type: "string", comment: "Code" }];

/** The worker dies while it waits for the next statement that matches, which stays pending. */
async function killedAt({ statements, faults }, pattern, work) {
  statements.control.hold = pattern;
  const watch = () =>
    faults.push({
      on: /^GET .*statements/,
      meanwhile: async () => (statements.pending().length > 0 ? die() : watch()),
    });
  const die = () =>
    faults.push({ on: /^GET .*statements/, status: 400 }, ...Array(2).fill({ on: /staging/, status: 400 }));
  watch();
  await refused(work(), "DATABRICKS_REFUSED");
  statements.control.hold = null;
  faults.length = 0;
}

/** Two surveys in the Official Use stack. */
async function stacked() {
  const world = await aDatabricksLake();
  const secret = await world.load("TZA_2020_ILFS_V01", people("secret"));
  const other = await world.load("KEN_2016_LFS_V01", people("other"));
  for (const revision of [secret, other]) await world.lake.replaceSlot("ouo", revision, [revision]);
  return { ...world, secret, other };
}

describeWithSpark("Tables that we did not create", () => {
  const predecessors = "SELECT 'KEN' AS countrycode, 2016 AS year, 'LFS' AS survname, 'theirs' AS pid";

  test("are not written until they are adopted, and then keep their history", async () => {
    const { lake, load, databricks, adapterState, nameOf, operations, pids } = await aDatabricksLake();
    const tables = ["ken_2016_lfs", "gld_availability", "all", "ouo"];
    for (const table of tables) await databricks.sql(`CREATE TABLE ${nameOf(table)} AS ${predecessors}`);
    const loadKenya = () => load("KEN_2016_LFS_V01", people("ours"));
    const summarize = () => lake.writeSummary("gld_availability", SUMMARY, []);
    const slot = { country: "KEN", year: 2016, quarter: null };

    await expect(loadKenya()).rejects.toMatchObject({
      code: "TABLE_NOT_OURS",
      message: expect.stringContaining(nameOf("ken_2016_lfs")),
    });
    for (const call of [
      summarize,
      () => lake.replaceSlot("all", slot, []),
      () => lake.stackHead("all"),
      () => lake.purge("ouo", labels()),
    ]) {
      await refused(call(), "TABLE_NOT_OURS");
    }
    expect((await lake.probe()).filter(({ ok }) => !ok)).toHaveLength(2);
    for (const table of tables) expect(await operations(table)).toHaveLength(1);

    await adapterState.write("adopted ken_2016_lfs", ADOPTION);
    const kenya = await loadKenya();
    expect([await pids(kenya.table, 0), await pids(kenya.table, kenya.tableVersion)]).toEqual([["theirs"], ["ours"]]);
    await refused(summarize(), "TABLE_NOT_OURS");

    await adapterState.write("adopted *", ADOPTION);
    expect(await summarize()).toBe(1);
    await refused(lake.stackHead("all"), "STACK_NOT_TAKEN_OVER");
    await lake.replaceSlot("all", kenya, [kenya]);
    expect([await pids("all", 0), await pids("all")]).toEqual([["theirs"], ["ours"]]);
    await refused(lake.purge("all", labels(kenya)), "PURGE_WOULD_LOSE_HISTORY");
  });

  test("leave none of their rows in an adopted Official Use stack", async () => {
    const { lake, databricks, adapterState, nameOf, pids, pidsInStorage } = await aDatabricksLake();
    await databricks.sql(`CREATE TABLE ${nameOf("ouo")} AS ${predecessors}`);
    await adapterState.write("adopted gld_harmonized_ouo", ADOPTION);
    expect(await lake.stackContents("ouo")).toEqual([]);
    expect((await lake.countStackRows("ouo")).labelsOnDisk).toEqual(["unknown"]);
    await lake.purge("ouo", labels());
    expect(await pidsInStorage("ouo")).toEqual([]);
    await expect(pids("ouo", 0)).rejects.toThrow("FILE_NOT_EXIST");
  });

  test("include those of an installation with another database", async () => {
    const { lake, worker } = await aDatabricksLake();
    await Promise.all([lake.stackContents("all"), worker().lake.stackHead("all")]);
    await lake.writeSummary("gld_availability", SUMMARY, [{ country: "KEN" }]);
    const adapterState = anAdapterState();
    await adapterState.write("installation", "another");
    const other = worker(undefined, { adapterState }).lake;
    await refused(other.stackContents("all"), "TABLE_NOT_OURS");
    await refused(other.writeSummary("gld_availability", SUMMARY, []), "TABLE_NOT_OURS");
  });
});

describeWithSpark("Other writers", () => {
  test("maintenance that commits after us is not taken for our version", async () => {
    const { lake, load, databricks, nameOf, operations } = await aDatabricksLake();
    async function thenVacuum(sql, engine) {
      const outcome = await engine(sql);
      for (let run = 0; run < 11; run++) await engine(`VACUUM ${/`main\S+/.exec(sql)}`);
      return outcome;
    }
    databricks.overrides.push({ on: /^(CREATE|INSERT)/, answer: thenVacuum });
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    const [entry] = await lake.replaceSlot("all", kenya, [kenya]);
    await databricks.sql(`OPTIMIZE ${nameOf("all")}`);
    await lake.restoreHead(kenya);

    expect(kenya.tableVersion).toBe(0);
    expect(await operations(kenya.table)).not.toContain("RESTORE");
    expect((await operations("all"))[entry.tableVersion]).toBe("WRITE");
    expect(await lake.stackHead("all")).toMatchObject({ tableVersion: entry.tableVersion });
    expect(await lake.stackContents("all")).toEqual([{ ...entry, isPresent: true }]);
  });

  test("rows that they put in a stack are listed as unknown, and go even with NULL keys", async () => {
    const { lake, databricks, nameOf, pidsInStorage, secret, other } = await stacked();
    const rows = `('KEN', 2016, 'NA', 'beside'), (NULL, NULL, NULL, 'keyless')`;
    await databricks.sql(`INSERT INTO ${nameOf("ouo")} (countrycode, year, quarter, pid) VALUES ${rows}`);
    await refused(lake.purge("ouo", labels(secret, other)), "PURGE_STILL_STACKED");

    expect((await lake.stackHead("ouo")).revisions).toEqual([]);
    const contents = await lake.stackContents("ouo");
    expect(contents.map(({ label, isPresent }) => label === "unknown" || isPresent)).toEqual([
      false,
      false,
      true,
      true,
    ]);
    for (const slot of contents.slice(2)) await lake.replaceSlot("ouo", slot, slot.country === "KEN" ? [other] : []);
    await lake.purge("ouo", labels(secret, other));
    expect(await pidsInStorage("ouo")).toEqual(["other", "secret"]);
  });

  test("an overwrite that repeats our properties is not our revision, and the head is put back", async () => {
    const { lake, load, databricks, nameOf, pids } = await aDatabricksLake();
    const kenya = await load("KEN_2016_LFS_V01", people("ours"));
    const { sql } = databricks.statements.all().find(({ sql }) => sql.startsWith("CREATE"));
    await databricks.sql(
      sql.replace("CREATE", "CREATE OR REPLACE").replace(/AS SELECT.*/, "AS SELECT 'theirs' AS pid"),
    );
    expect((await lake.describeTable(kenya.table)).head).toMatchObject({ version: 1, label: null });
    await lake.restoreHead(kenya);
    expect(await pids(kenya.table)).toEqual(["ours"]);
    await databricks.sql(`DROP TABLE ${nameOf(kenya.table)}`);
    await refused(lake.measureFit(kenya), "REVISION_NOT_IN_TABLE");
  });

  test("files that vanish are noticed and made again, and a cached file of another revision is not stacked", async () => {
    const { lake, load, dirOf, cacheDir, pids, secret, other } = await stacked();
    const [first, second] = filesUnder(cacheDir)
      .filter((path) => path.endsWith(".parquet"))
      .map((path) => join(cacheDir, path));
    renameSync(first, second);
    rmSync(dirOf("ouo"), { recursive: true });
    expect(await lake.stackContents("ouo")).toMatchObject([{ isPresent: false }, { isPresent: false }]);
    for (const revision of [secret, other]) await lake.replaceSlot("ouo", revision, [revision]);
    expect(await pids("ouo")).toEqual(["other", "secret"]);

    rmSync(dirOf(other.table), { recursive: true });
    expect((await lake.describeTable(other.table)).head).toMatchObject({ label: other.label, filesPresent: false });
    await refused(lake.measureFit(other), "REVISION_FILES_DAMAGED");
    await refused(lake.repair(other), "REVISION_FILES_DAMAGED");
    expect(await lake.damagedAmong([secret.label, other.label])).toEqual([other.label]);
    const loaded = await load("KEN_2016_LFS_V01", people("other"));
    expect(loaded).toMatchObject({ tableVersion: 1 });
    await lake.repair(loaded);
    expect(await lake.damagedAmong([other.label])).toEqual([]);
  });
});

describeWithSpark("A damaged file in the volume", () => {
  test("is not stacked, and as a stored part is counted, noted and removed", async () => {
    const { lake, load, rows, cacheDir, databricks } = await aDatabricksLake();
    const fileUnder = (dir, ending) =>
      join(
        dir,
        filesUnder(dir).find((path) => path.endsWith(ending)),
      );
    const ken = await load("KEN_2016_LFS_V01", [{ name: "weight", type: "double", values: [1234.5678] }]);
    flipBitOf(fileUnder(cacheDir, ".parquet"), 1234.5678);
    await lake.replaceSlot("all", ken, [ken]);
    expect(await rows("all")).toMatchObject([{ weight: 1234.5678 }]);

    const { tableVersion, columns, revisions } = await lake.stackHead("all");
    const request = {
      stack: "all",
      source: { stack: "all", tableVersion },
      formats: ["csv"],
      columns,
      revisions,
      maxPartBytes: 1e6,
    };
    const [part] = await lake.exportStack(request, { onProgress() {}, async beforeKeep() {} });
    appendFileSync(fileUnder(databricks.volumeDir, ".zip"), "!");
    expect((await lake.countStackRows("all")).damagedFiles).toEqual([expect.stringContaining(part.id)]);
    expect(await lake.damagedAmong([ken.label])).toEqual([ken.label]);
    await lake.repair(ken);
    expect(await lake.countStackRows("all")).toMatchObject({ damagedFiles: [], leftovers: [] });
  });
});

describeWithSpark("A worker that dies", () => {
  test("during a load leaves a statement that its successor awaits and adopts", async () => {
    const { load, worker, databricks, operations } = await aDatabricksLake();
    await killedAt(databricks, /^CREATE/, () => load("KEN_2016_LFS_V01", people("k")));
    databricks.faults.push({ on: /^GET/ }, { on: /^GET .*statements/, meanwhile: databricks.statements.release });
    const adopted = await worker().load("KEN_2016_LFS_V01", people("k"));
    expect(adopted).toMatchObject({ tableVersion: 0, rows: 1 });
    expect(await operations(adopted.table)).toHaveLength(1);
  });

  test("while stacking leaves one that is cancelled, or adopted if it got through", async () => {
    const { lake, load, worker, databricks, operations, pidsInStorage, pidsInVolume } = await aDatabricksLake();
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    databricks.statements.control.cancelComesTooLate = true;
    await killedAt(databricks, /^INSERT/, () => lake.replaceSlot("all", kenya, [kenya]));
    expect(await worker().lake.replaceSlot("all", kenya, [kenya])).toMatchObject([{ tableVersion: 1 }]);
    expect(await operations("all")).toEqual(["CREATE TABLE", "WRITE"]);

    databricks.statements.control.cancelComesTooLate = false;
    await killedAt(databricks, /^INSERT/, () => lake.replaceSlot("ouo", kenya, [kenya]));
    await worker().lake.purge("ouo", labels());
    await databricks.statements.release();
    expect([await pidsInStorage("ouo"), await pidsInVolume()]).toEqual([[], []]);
  });

  test("before it could note its statement leaves one that a purge makes fail", async () => {
    const { lake, load, worker, databricks, pidsInStorage } = await aDatabricksLake();
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    databricks.statements.control.hold = /^INSERT/;
    const beforeCommit = async () => void databricks.faults.push({ on: /^POST/, hangUp: "after" });
    await refused(lake.replaceSlot("ouo", kenya, [kenya], beforeCommit), "DATABRICKS_UNREACHABLE");
    await worker().lake.purge("ouo", labels());
    expect(await databricks.statements.release()).toHaveLength(1);
    expect(await pidsInStorage("ouo")).toEqual([]);
  });

  test("whose unnoted statement commits just as a purge begins does not let that purge pass", async () => {
    const { lake, load, worker, databricks } = await aDatabricksLake();
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    databricks.statements.control.hold = /^INSERT/;
    const beforeCommit = async () => void databricks.faults.push({ on: /^POST/, hangUp: "after" });
    await refused(lake.replaceSlot("ouo", kenya, [kenya], beforeCommit), "DATABRICKS_UNREACHABLE");
    databricks.faults.push({ on: /^GET .*staging/, meanwhile: databricks.statements.release });
    await expect(worker().lake.purge("ouo", labels())).rejects.toThrow(/still/);
  });

  test("during a purge leaves one that is finished, even if the survey is allowed again", async () => {
    const { lake, worker, databricks, pids, pidsInStorage, secret, other } = await stacked();
    await lake.replaceSlot("ouo", secret, []);
    await killedAt(databricks, /^VACUUM \S+$/, () => lake.purge("ouo", labels(other)));
    await worker().lake.purge("ouo", labels(secret, other));
    expect(await pidsInStorage("ouo")).toEqual(["other"]);
    const { tableVersion } = await lake.stackHead("ouo");
    await lake.replaceSlot("ouo", secret, [secret]);
    expect(await pids("ouo", tableVersion)).toEqual(["other"]);
  });
});

describeWithSpark("The purge", () => {
  test("is not held up by allowed rows that a cancelled restack or a restore left in the head", async () => {
    const { lake, databricks, nameOf, pidsInStorage, secret, other } = await stacked();
    const restoreTo = (version) => databricks.sql(`RESTORE TABLE ${nameOf("ouo")} TO VERSION AS OF ${version}`);
    await restoreTo(2);
    await lake.replaceSlot("ouo", other, [other]);
    await restoreTo(2);
    await killedAt(databricks, /^INSERT/, () => lake.replaceSlot("ouo", secret, [secret]));
    await lake.purge("ouo", labels(secret, other));
    expect(await pidsInStorage("ouo")).toEqual(["other", "secret"]);
  });

  test("rewrites files that only hide rows, and takes the volume's copies", async () => {
    const { lake, databricks, nameOf, cacheDir, operations, pids, pidsInStorage, pidsInVolume, secret, other } =
      await stacked();
    await databricks.sql(`ALTER TABLE ${nameOf("ouo")} SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')`);
    await databricks.sql(`OPTIMIZE ${nameOf("ouo")}`);
    databricks.unity.control.hasPredictiveOptimization = false;
    // As a killed load leaves its files.
    const mark = markOf(secret.label);
    cpSync(join(cacheDir, mark), join(cacheDir, "../staging", `${mark}-killed`), { recursive: true });
    await lake.replaceSlot("ouo", secret, []);
    await lake.purge("ouo", labels(other));
    expect(await operations("ouo")).toContain("REORG");
    expect([await pids("ouo"), await pidsInStorage("ouo"), await pidsInVolume()]).toEqual([
      ["other"],
      ["other"],
      ["other"],
    ]);
  });

  test.each([
    ["deletes nothing", /^VACUUM \S+$/],
    ["also says that nothing is left", /^VACUUM/],
  ])("stays open when the vacuum %s", async (_, on) => {
    const { lake, databricks, secret, other } = await stacked();
    await lake.replaceSlot("ouo", secret, []);
    databricks.overrides.push({ on, answer: async () => ({ columns: ["path"], rows: [] }) });
    await refused(lake.purge("ouo", labels(other)), "PURGE_INCOMPLETE");
    expect((await lake.countStackRows("ouo")).labelsOnDisk).toContain(secret.label);
    databricks.overrides.pop();
    await lake.purge("ouo", labels(other));
    expect((await lake.countStackRows("ouo")).labelsOnDisk).toEqual([other.label]);
  });
});

describeWithSpark("A table without history", () => {
  test("is never called purged while its earlier rows can be read, however often that is tried", async () => {
    const { lake, databricks, nameOf } = await aDatabricksLake();
    const columns = [{ name: "pid", type: "string", comment: "Who" }];
    const replace = (pid) =>
      lake.replaceWithoutHistory("gld_indicators", {
        source: pid,
        columns,
        makeRows: async () => [{ pid }],
        beforeCommit: async () => {},
      });
    await replace("secret");
    databricks.overrides.push({ on: /^VACUUM/, answer: async () => ({ columns: ["path"], rows: [] }) });
    for (let attempt = 0; attempt < 8; attempt++) await refused(replace("other"), "PURGE_INCOMPLETE");
    expect(await lake.isAsReplaced("gld_indicators")).toBe(false);
    databricks.overrides.pop();
    await replace("other");
    expect(await lake.isAsReplaced("gld_indicators")).toBe(true);

    await databricks.sql(`INSERT INTO ${nameOf("gld_indicators")} VALUES ('foreign')`);
    expect(await lake.isAsReplaced("gld_indicators")).toBe(false);
  });
});

describeWithSpark("What a table is told to keep", () => {
  test("every version for a century, value labels, and for a stack no statistics", async () => {
    const { lake, load, databricks, nameOf, dirOf } = await aDatabricksLake();
    await load("KEN_2016_LFS_V01", people("first"));
    const variables = [{ name: "male", type: "byte", values: [1], valueLabels: "sex" }];
    const kenya = await load(
      "KEN_2016_LFS_V02",
      dta({ variables, label: "It's \\ $x", valueLabels: { sex: { 1: "It's \\" }, spare: { 2: "Two" } } }),
    );
    await lake.replaceSlot("ouo", kenya, [kenya]);
    await lake.replaceSlot("ouo", kenya, []);
    await lake.purge("ouo", labels());

    const newest = async (table) =>
      JSON.parse((await databricks.sql(`DESCRIBE HISTORY ${nameOf(table)} LIMIT 1`))[0].operationParameters);
    const kept = {
      "delta.logRetentionDuration": "interval 36500 days",
      "delta.deletedFileRetentionDuration": "interval 36500 days",
      "delta.enableDeletionVectors": "false",
    };
    expect((await newest(kenya.table)).description).toBe("It's \\ $x");
    expect(JSON.parse((await newest(kenya.table)).properties)).toMatchObject(kept);
    expect(JSON.parse((await newest("ouo")).properties)).toMatchObject({
      ...kept,
      "delta.dataSkippingNumIndexedCols": "0",
    });

    const footers = await Promise.all(
      filesUnder(dirOf(kenya.table)).map(async (path) =>
        parquetMetadataAsync(await asyncBufferFromFile(join(dirOf(kenya.table), path))),
      ),
    );
    const schemas = footers
      .flatMap((footer) => footer.key_value_metadata)
      .filter(({ key }) => key.endsWith("row.metadata"));
    const { metadata } = schemas.flatMap(({ value }) => JSON.parse(value).fields).find(({ name }) => name === "male");
    expect(Object.values(JSON.parse(metadata["stata.valueLabels"]))).toContain("It's \\");
    expect(metadata["gld.unusedValueLabels"]).toContain("Two");
  });

  test("a warehouse that drops comments or rows is found out", async () => {
    const { load, databricks } = await aDatabricksLake();
    const changing = (from, to) =>
      databricks.overrides.unshift({ on: /^CREATE/, answer: (sql, engine) => engine(sql.replace(from, to)) });
    const content = [{ ...people("a", "b")[0], label: "Person" }];
    changing(/$/, " LIMIT 1");
    await refused(load("KEN_2016_LFS_V01", content), "DATABRICKS_ROWS_DIFFER");
    changing("SELECT *", "SELECT trim(pid) AS pid");
    expect(await load("KEN_2016_LFS_V01", content)).toMatchObject({
      tableVersion: 1,
      warnings: [{ code: "labels-not-kept" }],
    });
  });
});

describeWithSpark("A column's type", () => {
  test("that we do not know stops every write of rows, but no restriction", async () => {
    const { lake, load, databricks, rows, pidsInStorage, secret, other } = await stacked();
    const third = await load("GHA_2017_GLSS_V01", people("third"));
    const before = await rows("ouo");
    for (const type of ["string collate UTF8_LCASE", "varchar(255)"]) {
      databricks.unity.control.stringType = type;
      await refused(lake.replaceSlot("ouo", third, [third]), "DATABRICKS_UNKNOWN_TYPE");
    }
    expect(await rows("ouo")).toEqual(before);
    await lake.replaceSlot("ouo", secret, []);
    await lake.purge("ouo", labels(other));
    expect(await pidsInStorage("ouo")).toEqual(["other"]);
  });

  test("that is reported as another of ours costs no value when the stack is rebuilt", async () => {
    const { lake, load, databricks, pids } = await stacked();
    const third = await load("GHA_2017_GLSS_V01", people("third"));
    databricks.unity.control.stringType = "double";
    await lake.replaceSlot("ouo", third, [third]);
    expect(await pids("ouo")).toEqual(["other", "secret", "third"]);
  });
});

describeWithSpark("Statistics of the Official Use stack", () => {
  test("are never gathered, also after a rebuild, and go with a purge if someone had them gathered", async () => {
    const { lake, worker, databricks, nameOf, secret, other } = await stacked();
    const { unity } = databricks;
    const failures = async () => (await lake.probe()).filter(({ ok }) => !ok).map(({ detail }) => detail);
    const rebuilt = worker(smallDictionary({ weight: { type: "float" } })).lake;
    await rebuilt.replaceSlot("ouo", secret, [secret]);
    expect([unity.hasStatistics(nameOf("ouo")), await failures()]).toEqual([false, []]);

    await unity.run(`ALTER TABLE ${nameOf("ouo")} ENABLE PREDICTIVE OPTIMIZATION`);
    await unity.run(`INSERT INTO ${nameOf("ouo")} SELECT * FROM ${nameOf("ouo")} WHERE FALSE`);
    expect(unity.hasStatistics(nameOf("ouo"))).toBe(true);
    expect(await failures()).toEqual([expect.stringContaining("DISABLE PREDICTIVE OPTIMIZATION")]);
    await rebuilt.replaceSlot("ouo", secret, []);
    databricks.overrides.push({ on: /^ANALYZE/, answer: async () => ({ error: "Failed", sqlState: "" }) });
    await refused(rebuilt.purge("ouo", labels(other)), "DATABRICKS_STATEMENT_FAILED");
    databricks.overrides.pop();
    await rebuilt.purge("ouo", labels(other));
    expect(unity.hasStatistics(nameOf("ouo"))).toBe(false);
  });

  test("that cannot be turned off keep rows out, unless the region gathers none", async () => {
    const { lake, load, databricks, pids } = await aDatabricksLake();
    const kenya = await load("KEN_2016_LFS_V01", people("k"));
    databricks.overrides.push({ on: /DISABLE PRED/, answer: async () => ({ error: "Failed", sqlState: "" }) });
    await refused(lake.replaceSlot("ouo", kenya, [kenya]), "DATABRICKS_STATEMENT_FAILED");
    expect(await pids("ouo")).toEqual([]);
    databricks.unity.control.hasPredictiveOptimization = false;
    await lake.replaceSlot("ouo", kenya, [kenya]);
    expect(await pids("ouo")).toEqual(["k"]);
  });
});

describeWithSpark("A warehouse", () => {
  test("that keeps results does not hide a lost file from a second check", async () => {
    const { lake, load, dirOf } = await aDatabricksLake();
    const { table } = await load("KEN_2016_LFS_V01", people("k"));
    expect((await lake.describeTable(table)).head).toMatchObject({ filesPresent: true });
    rmSync(dirOf(table), { recursive: true });
    expect((await lake.describeTable(table)).head).toMatchObject({ filesPresent: false });
  });

  test("that refuses value labels as too long takes the rows without them, and the version says so", async () => {
    const { load, databricks, rows, fields, dirOf } = await aDatabricksLake();
    const error = "[RequestId=9e42 ErrorClass=INVALID_PARAMETER_VALUE.INVALID_FIELD_LENGTH] CreateTable: too long.";
    databricks.overrides.push({ on: /^CREATE/, answer: async () => (databricks.overrides.pop(), { error }) });
    const variables = [{ name: "male", type: "byte", values: [1], label: "Sex", valueLabels: "sex" }];
    const valueLabels = { sex: { 1: "A long label" }, spare: { 2: "A long label" } };
    const { table, warnings } = await load("KEN_2016_LFS_V01", dta({ variables, valueLabels }));
    expect(warnings).toMatchObject([{ code: "value-labels-not-kept" }]);
    expect([await rows(table), await fields(table)]).toEqual([[{ male: 1 }], [["male", "Sex"]]]);
    for (const path of filesUnder(dirOf(table)))
      expect(readFileSync(join(dirOf(table), path), "latin1")).not.toContain("A long label");
  });
});

describeWithSpark("Setting the open schema later", () => {
  test("fails the probe until the Official Use stack that is left behind has been dropped", async () => {
    const { lake, worker, databricks } = await aDatabricksLake();
    await worker(undefined, { env: { DATABRICKS_OPEN_SCHEMA: "" } }).lake.stackContents("ouo");
    const failures = async () => (await lake.probe()).filter(({ ok }) => !ok).map(({ detail }) => detail);
    expect(await failures()).toEqual([expect.stringContaining("Drop it")]);
    await databricks.sql(`DROP TABLE main.${databricks.schema}.gld_harmonized_ouo`);
    expect(await failures()).toEqual([]);
  });
});
