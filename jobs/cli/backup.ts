import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { saveBackup, type OnRow } from "@/lib/db/backup/save-backup";
import { counted, formatBytes } from "@/lib/text/format";
import type { Session } from "./session";
import { print, showProgress } from "./terminal";

const ROWS_A_REPORT = 1000;

export function showRows(topic: string): OnRow {
  let rows = 0;
  return () => {
    if (rows++ % ROWS_A_REPORT === 0) showProgress(topic, rows > 1 ? counted(rows - 1, "row") : "");
  };
}

export async function backup({ host }: Session, file: string): Promise<void> {
  const path = resolve(file);
  await saveBackup(host.settings.databaseUrl, path, showRows("Saving the database"));
  print(`Saved the database in ${path} (${formatBytes((await stat(path)).size)}).`);
}
