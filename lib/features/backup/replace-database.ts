import { join } from "node:path";
import { refusal } from "@/lib/base/errors";
import { migrationsDir } from "@/lib/base/package-root";
import type { Db } from "@/lib/core/db/client";
import type { Installation } from "@/lib/core/db/installation";
import { readSetting } from "@/lib/core/db/settings";
import { liveWorkers, retireWorker } from "@/lib/core/runs/workers";
import { DEPOSIT_FOLDER } from "@/lib/core/settings/destination";
import type { Settings } from "@/lib/core/settings/settings";
import type { BackupHeader } from "./backup-file";
import { assertLakeUnused } from "./lake-in-use";
import { loadBackup } from "./load-backup";
import { readTraces } from "./read-traces";
import { saveBackup, type OnRow } from "./save-backup";

/** A database that is open under the data folder's lock, before this process has joined it. */
export type Opened = {
  db: Db;
  url: string;
  settings: Settings;
  ours: Installation;
  worker: string;
  sharesDatabase: boolean;
};

type Backup = { file: string; header: BackupHeader; progress(topic: string): OnRow };

/** Loads a backup in place of the database. Returns the file that now holds what was there, unless that was empty. */
export async function replaceDatabase(opened: Opened, { file, header, progress }: Backup): Promise<string | null> {
  const { db, url, ours } = opened;
  const present = await readSetting(db, "installation");
  await assertReplaceable(opened, present, header.installation);
  const waiting = progress("Waiting up to a minute, to see that no other server uses the lake");
  await assertLakeUnused(opened.settings, header.installation.folder.path, { onWait: () => waiting("") });

  const saved =
    present && join(ours.folder.path, `before-restore-${new Date().toISOString().replace(/\D/g, "")}.backup`);
  if (saved) await saveBackup(url, saved, progress("Saving the current database"));
  const restore = { madeAt: header.madeAt, traces: await readTraces(db) };
  await loadBackup(url, { file, header, migrationsDir, restore, onRow: progress("Loading the backup") });
  await retireWorker(db, "all", "shutdown");
  return saved;
}

async function assertReplaceable(
  { db, ours, worker, sharesDatabase }: Opened,
  present: Installation | null,
  backedUp: Installation,
): Promise<void> {
  const refuse = (code: string, message: string, nextStep: string): never => {
    throw refusal(code, `${message} Nothing was changed.`, nextStep);
  };
  if (present && present.folder.id !== backedUp.folder.id && (await db.revision.count()) > 0) {
    const message = `This database belongs to ${present.folder.path}, and the backup to another installation.`;
    refuse("OTHER_DATABASE", message, "Give an empty database as DATABASE_URL.");
  }
  if (ours.lake !== backedUp.lake) {
    const message = `The backup's tables are in ${backedUp.lake ?? "its data folder"}, not in ${ours.lake ?? "the data folder"}.`;
    refuse("OTHER_LAKE", message, "Correct the DATABRICKS_ settings.");
  }
  // Its release numbers would be checked against the wrong catalog.
  const destination = [present, backedUp].find((one) => one && one.destination.id !== DEPOSIT_FOLDER.id)?.destination;
  if (destination && ours.destination.id === DEPOSIT_FOLDER.id) {
    const message = `This installation sends to the ${destination.name}, but no catalog is set.`;
    refuse("OTHER_DESTINATION", message, "Give restore the same settings as the server.");
  }
  const other = sharesDatabase && (await liveWorkers(db)).find(({ id }) => id !== worker);
  if (other)
    refuse("WORKER_RUNNING", `The worker ${other.id} is running.`, "Stop it, wait a minute, and restore again.");
}
