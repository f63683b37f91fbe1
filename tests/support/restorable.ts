import { join } from "node:path";
import { expect } from "vitest";
import { makeChange } from "@/lib/application/make-change";
import { joinInstallation } from "@/lib/core/db/installation";
import { lakeAddressOf } from "@/lib/core/settings/adapters";
import { examineBackupFile } from "@/lib/features/backup/backup-file";
import { replaceDatabase } from "@/lib/features/backup/replace-database";
import { saveBackup } from "@/lib/features/backup/save-backup";
import { clear } from "./database";
import { scratch } from "./scratch";
import { makeWorld } from "./world";

const quiet = () => {};

/** An installation that has taken in these versions, and can be backed up and restored. */
export async function makeRestorable(database, names, env = {}) {
  const world = makeWorld(database, { env });
  const { db, url } = database;
  const { id, name } = world.curator.destination;
  const folder = { id: "ours", path: world.dataDir };
  const lake = lakeAddressOf(world.services.settings);
  const ours = { folder, library: world.library.root, ...lake, destination: { id, name } };
  const opened = {
    db,
    url,
    settings: world.services.settings,
    ours,
    worker: world.services.worker,
    sharesDatabase: true,
  };
  const admit = (isRestoring = false) =>
    joinInstallation(db, { ...ours, worker: opened.worker, sharesNoDisk: false, hasLocalTables: false, isRestoring });
  await admit();
  for (const version of names) world.library.add(version);
  await world.takeIn();

  const file = join(scratch(), "curator.backup");
  const replace = async (changes = {}) =>
    replaceDatabase({ ...opened, ...changes }, { file, header: await examineBackupFile(file), progress: () => quiet });
  async function finish() {
    await makeChange(db, { name: "Test" }, async (change) => change.request({ job: "restore", subject: "database" }));
    await world.work({ job: "restore" });
    return db.run.findFirst({ where: { job: "restore" }, orderBy: { id: "desc" } });
  }
  async function confirm() {
    await world.act("confirmRestore", { reason: "Nothing is missing" });
    expect(await world.faults()).toEqual([]);
  }
  return {
    ...world,
    ours,
    file,
    admit,
    replace,
    finish,
    backUp: () => saveBackup(url, file, quiet),
    confirm,
    /** With "lost", the database that is replaced has nothing to tell. */
    async restore(present: "readable" | "lost", then: "confirm" | "leave on hold" = "confirm") {
      if (present === "lost") await clear(db);
      await replace();
      const run = await finish();
      expect(run.status, run.outcome).toBe("SUCCEEDED");
      await world.work();
      expect(await world.faults()).toEqual([]);
      if (then === "confirm") await confirm();
      return run.outcome;
    },
    restrict: (name, scope = "survey") =>
      world.act("restrict", {
        surveyId: name.replace(/_V\d+_M.*/, "").toLowerCase(),
        scope,
        reason: "The office asked",
      }),
    classes: async (...versions) =>
      Promise.all(versions.map(async (version) => (await world.record(version)).classification)),
  };
}
