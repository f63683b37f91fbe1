import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RunningMarks } from "@/lib/adapters/lake/databricks/running-marks";
import { refusal } from "@/lib/base/errors";
import { isLocked } from "@/lib/base/folder-locks";
import { lakeAdapterOf } from "@/lib/core/settings/adapters";
import { isDataFolder, lakeDirIn } from "@/lib/core/settings/data-folder";
import type { Settings } from "@/lib/core/settings/settings";
import { RENEW_MARK_MS } from "./lake-mark";

const WATCH_MS = 6 * RENEW_MARK_MS;
const POLL_MS = 2_000;

type Waiting = { pause?(ms: number): Promise<unknown>; onWait?(): void };

/**
 * A restore takes its lake back to the backup, so it refuses one that a running installation uses. The caller holds
 * the lock of its own data folder. `backedUpIn` is the data folder in which the backup was made.
 */
export async function assertLakeUnused(settings: Settings, backedUpIn: string, waiting: Waiting = {}): Promise<void> {
  const user = await userOfLake(settings, backedUpIn, waiting);
  if (user === null) return;
  throw refusal(
    "LAKE_IN_USE",
    `GLD Curator is running at ${user} and uses this lake, which a restore would take back to the backup. Nothing was changed.`,
    "To restore that installation, stop its server and every worker first. For a trial of a restore, use a test installation, with its own lake and backup.",
  );
}

async function userOfLake(settings: Settings, backedUpIn: string, waiting: Waiting): Promise<string | null> {
  const adapter = lakeAdapterOf(settings);
  switch (adapter.kind) {
    case "embedded":
      return lockedFolderWithLake(settings.dataDir, backedUpIn);
    case "databricks":
      return workerThatRenews(new RunningMarks(adapter.settings, sleep), waiting);
  }
}

/** A mark that does not change while it is watched was left by a crash. */
async function workerThatRenews(marks: RunningMarks, { pause = sleep, onWait }: Waiting): Promise<string | null> {
  const first = await marks.read();
  const seen = new Set(first.map((mark) => mark?.renewal));
  let present = first;
  for (let waited = 0; present.length > 0 && waited < WATCH_MS; waited += POLL_MS) {
    onWait?.();
    await pause(POLL_MS);
    present = await marks.read();
    const renewed = present.find((mark) => mark && !seen.has(mark.renewal));
    if (renewed) return renewed.worker;
  }
  for (const mark of present) if (mark) await marks.remove(mark.worker);
  return null;
}

/** The lake may be a link into another data folder. Or both may link to one place, since a copy keeps its links. */
function lockedFolderWithLake(dataDir: string, backedUpIn: string): string | null {
  const lake = lakeDirIn(dataDir);
  if (!existsSync(lake)) return null;
  const folders = foldersAbove(realpathSync(lake)).filter(isDataFolder);
  if (isSameFolder(lake, lakeDirIn(backedUpIn))) folders.push(backedUpIn);
  return folders.find((folder) => !isSameFolder(folder, dataDir) && isLocked(folder, "folder")) ?? null;
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

function isSameFolder(a: string, b: string): boolean {
  if (!existsSync(a) || !existsSync(b)) return false;
  const [one, other] = [statSync(a, { bigint: true }), statSync(b, { bigint: true })];
  return one.dev === other.dev && one.ino === other.ino;
}
