import { executeRun } from "@/jobs/runner/execute-run";
import { followRuns } from "@/jobs/runner/follow-runs";
import { refusal } from "@/lib/base/errors";
import { formatTime } from "@/lib/base/format";
import { migrationsDir } from "@/lib/base/package-root";
import { makePlainChange } from "@/lib/core/db/change";
import { knownMigrations } from "@/lib/core/db/migrate";
import { readSetting } from "@/lib/core/db/settings";
import { ACTIVE } from "@/lib/core/runs/runs";
import { claimDataFolder, isDataFolder } from "@/lib/core/settings/data-folder";
import { sampleLibraryIn } from "@/lib/core/settings/settings";
import { examineBackupFile, type BackupHeader } from "@/lib/features/backup/backup-file";
import { replaceDatabase } from "@/lib/features/backup/replace-database";
import { confirmRestore } from "@/lib/features/restriction/hold";
import { showRows } from "./backup";
import { printHold } from "./inbox";
import type { Reasoned } from "./restricting";
import { COMMAND_LINE, inSession, settingsFor, type Place, type Session } from "./session";
import { showRuns } from "./show-runs";
import { print, showProgress, tell } from "./terminal";

export async function restore(given: Place, file: string): Promise<void> {
  showProgress("Checking the backup");
  const header = await examineBackupFile(file);
  const known = await knownMigrations(migrationsDir);
  if (!header.migrations.every((name) => known.includes(name))) {
    const message = `${file} comes from a newer version of GLD Curator. Nothing was changed.`;
    throw refusal("BACKUP_TOO_NEW", message, "Restore it with that version.");
  }

  await inSession(claimFolder(given, header), finish, async (opened) => {
    const { madeAt } = header;
    const saved = await replaceDatabase(opened, { file, header, progress: showRows });
    if (saved) tell(`The database that was here is saved in ${saved}.`);
    tell(`Loaded the backup of ${formatTime(new Date(madeAt))}.`);
  });
}

/** A new data folder becomes the one that the backup was made in, with its library. */
function claimFolder(given: Place, { installation: { folder, library } }: BackupHeader): Place {
  const settings = settingsFor(given);
  const isSample = library === sampleLibraryIn(folder.path);
  const isNew = !isDataFolder(settings.dataDir);
  if (isNew && isSample && settings.library !== null)
    throw refusal("OTHER_LIBRARY", "The backup is of the sample library.", "Leave out --library and GLD_LIBRARY.");

  const place = isNew && !isSample ? { ...given, library: settings.library ?? library } : given;
  const claimed = settingsFor(place);
  if (claimDataFolder(claimed, folder.id).id === folder.id) return place;
  throw refusal(
    "OTHER_DATA_FOLDER",
    `The backup was made in ${folder.path}, and ${claimed.dataDir} belongs to another installation. Nothing was changed.`,
    "Give --data that folder, a copy of it, or a new one.",
  );
}

async function finish(session: Session): Promise<void> {
  const { db, host, services } = session;
  if (host.isAttached) {
    const message = `GLD Curator is running on ${host.settings.dataDir}. Nothing was changed.`;
    throw refusal("ALREADY_SERVING", message, "Stop it, and restore again.");
  }
  const request = { job: "restore", subject: "database" } as const;
  const { runIds } = await makePlainChange(db, COMMAND_LINE, async (change) => change.request(request));
  const execute = (runId: number): Promise<void> => executeRun(services, runId);
  const [run] = await followRuns(db, runIds, { execute, onPoll: showRuns, alone: true });
  if (!run || (await readSetting(db, "restore"))) {
    const message = `The restore is not finished, and nothing can start until it is. ${run?.outcome}`;
    throw refusal("RESTORE_UNFINISHED", message, 'Then run "gld-curator restore" again.');
  }
  print(`Restored. ${run.outcome}`);

  const waiting = await db.run.findMany({ where: ACTIVE, select: { id: true } });
  const runs = await session.finish(waiting.map(({ id }) => id));
  // A bad file in the library is no failure of the restore.
  process.exitCode = runs.some(({ status }) => status === "FAILED") ? 1 : 0;
  await printHold(session);
}

export async function confirm(session: Session, { reason, as }: Reasoned): Promise<void> {
  await session.act(as, confirmRestore, { reason });
  print("The restore is confirmed.");
}
