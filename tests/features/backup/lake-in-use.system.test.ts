import { mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openHost } from "@/jobs/runner/host";
import { readSettings } from "@/lib/core/settings/settings";
import { examineBackupFile } from "@/lib/features/backup/backup-file";
import { assertLakeUnused } from "@/lib/features/backup/lake-in-use";
import { replaceDatabase } from "@/lib/features/backup/replace-database";
import { saveBackup } from "@/lib/features/backup/save-backup";
import { startDatabricks } from "@/tests/stand-ins/databricks/workspace";
import { withDatabase } from "@/tests/support/database";
import { scratch } from "@/tests/support/scratch";

const database = withDatabase();
const quiet = () => {};
const noWait = { pause: async () => {} };

async function startProduction(env = {}) {
  const [dataDir, library] = [scratch(), scratch()];
  const settings = readSettings({ ...env, GLD_DATA_DIR: dataDir, GLD_LIBRARY: library, DATABASE_URL: database.url });
  const host = await openHost(settings, quiet);
  await host.announceServer(null);
  let closed;
  const stop = () => (closed ??= host.close());
  onTestFinished(stop);
  return { host, dataDir, stop, drill: { ...settings, dataDir: scratch() } };
}

describe("a restore against Databricks", () => {
  async function running() {
    const databricks = await startDatabricks();
    const production = await startProduction(databricks.oauthEnv);
    const marks = () => readdirSync(join(databricks.volumeDir, "gld-curator/running"));
    return { ...production, databricks, marks };
  }

  test("is refused while a server renews its mark, before anything is changed and without the warehouse", async () => {
    const { databricks, dataDir, drill, marks } = await running();
    const file = join(scratch(), "curator.backup");
    await saveBackup(database.url, file, quiet);
    const header = await examineBackupFile(file);
    const ours = { ...header.installation, folder: { ...header.installation.folder, path: drill.dataDir } };
    await database.db.setting.create({ data: { key: "told-items", value: ["since the backup"] } });

    const opened = { ...database, ours, settings: drill, worker: "drill", sharesDatabase: false };
    await expect(replaceDatabase(opened, { file, header, progress: () => quiet })).rejects.toMatchObject({
      code: "LAKE_IN_USE",
      message: expect.stringContaining(dataDir),
    });
    expect(await database.db.setting.count({ where: { key: "told-items" } })).toBe(1);
    expect(readdirSync(drill.dataDir)).toEqual([]);
    expect(marks()).toHaveLength(1);
    expect(databricks.requests.filter((line) => line.includes("/sql/"))).toEqual([]);
  });

  test("does not wait for a server that was stopped", async () => {
    const { dataDir, drill, stop, marks } = await running();
    await stop();
    expect(marks()).toEqual([]);
    await assertLakeUnused(drill, dataDir, { pause: () => Promise.reject(new Error("It waited")) });
  });

  test("waits a minute for the mark of a server that crashed, and removes it", async () => {
    const { databricks, dataDir, drill, stop, marks } = await running();
    databricks.faults.push({ on: /^DELETE/, hangUp: "before" });
    await stop();
    expect(marks()).toHaveLength(1);

    let waited = 0;
    await assertLakeUnused(drill, dataDir, { pause: async (ms) => void (waited += ms) });
    expect([waited, marks()]).toEqual([60_000, []]);
  });

  test("is refused when the marks cannot be read", async () => {
    const { databricks, dataDir, drill } = await running();
    databricks.grants.lacking.push("READ VOLUME");
    await expect(assertLakeUnused(drill, dataDir, noWait)).rejects.toMatchObject({ code: "DATABRICKS_DENIED" });
  });
});

describe("a restore against a local lake", () => {
  async function running() {
    const production = await startProduction();
    const lake = join(production.dataDir, "lake");
    mkdirSync(lake);
    return { ...production, lake, link: join(production.drill.dataDir, "lake") };
  }

  test("is refused while the lake is a link into a data folder that is in use, wherever the backup was made", async () => {
    const { drill, lake, link, stop } = await running();
    symlinkSync(lake, link);
    await expect(assertLakeUnused(drill, "/moved/since")).rejects.toMatchObject({ code: "LAKE_IN_USE" });
    await stop();
    await assertLakeUnused(drill, "/moved/since");
  });

  test("is refused in a copy of a running data folder whose lake is a link to another disk", async () => {
    const { dataDir, drill, lake, link } = await running();
    const elsewhere = join(scratch(), "tables");
    renameSync(lake, elsewhere);
    for (const path of [lake, link]) symlinkSync(elsewhere, path);
    await expect(assertLakeUnused(drill, dataDir)).rejects.toMatchObject({ code: "LAKE_IN_USE" });
  });

  test("goes on with no lake, with a lake of its own, and in the folder that it holds itself", async () => {
    const { host, dataDir, drill, link } = await running();
    await assertLakeUnused(drill, dataDir);
    mkdirSync(link);
    await assertLakeUnused(drill, dataDir);
    await assertLakeUnused(host.settings, dataDir);
  });
});
