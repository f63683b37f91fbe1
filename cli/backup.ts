import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { refusal } from "@/lib/base/errors";
import { counted, formatBytes } from "@/lib/base/format";
import { isDataFolder } from "@/lib/core/settings/data-folder";
import { saveBackup, type OnRow } from "@/lib/features/backup/save-backup";
import { inSession, settingsFor, type Place } from "./session";
import { print, showProgress } from "./terminal";

const ROWS_A_REPORT = 1000;

export function showRows(topic: string): OnRow {
  let rows = 0;
  return () => {
    if (rows++ % ROWS_A_REPORT === 0) showProgress(topic, rows > 1 ? counted(rows - 1, "row") : "");
  };
}

export async function backup(place: Place, file: string): Promise<void> {
  const { dataDir } = settingsFor(place);
  // Under a scheduler that lacks the settings, a new and empty database would be saved night after night.
  if (!isDataFolder(dataDir))
    throw refusal("NO_DATA_FOLDER", `${dataDir} is not a data folder, so nothing was saved.`, "Name one with --data.");
  await inSession(place, async ({ host }) => {
    const path = resolve(file);
    await saveBackup(host.settings.databaseUrl, path, showRows("Saving the database"));
    print(`Saved the database of ${dataDir} in ${path} (${formatBytes((await stat(path)).size)}).`);
  });
}
