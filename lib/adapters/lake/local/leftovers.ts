import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { AREAS, EXPORTS_FOLDER } from "@/lib/adapters/lake/export/layout";
import { LEFTOVER_AFTER_MS } from "@/lib/adapters/lake/lake";
import { ifPresent, listFiles, removeEmptyFolders, removeFiles } from "@/lib/base/disk";
import { CuratorError } from "@/lib/base/errors";
import { lakeDirIn } from "@/lib/core/settings/data-folder";
import { DeltaTable, isDataFileName, unnamedIn } from "@/lib/formats/delta/delta-table";
import { LOG_FOLDER } from "@/lib/formats/delta/log";
import { namesIn, removeFolder } from "./export-folder";

/** Everything half made, however new. For when no writer can be alive. */
export async function removeAllLeftovers(dataDir: string): Promise<void> {
  const lakeDir = lakeDirIn(dataDir);
  await removeLeftovers(lakeDir, [], Infinity);
  const exportsDir = join(lakeDir, EXPORTS_FOLDER);
  for (const stack of await namesIn(exportsDir)) await removeFolder(join(exportsDir, stack, AREAS.work));
}

/** `open` are tables whose long logs are in memory already. */
export async function removeLeftovers(
  lakeDir: string,
  open: readonly DeltaTable[],
  before = Date.now() - LEFTOVER_AFTER_MS,
): Promise<number> {
  let count = 0;
  for (const entry of (await ifPresent(readdir(lakeDir, { withFileTypes: true }))) ?? []) {
    if (!entry.isDirectory() || entry.name === EXPORTS_FOLDER) continue;
    const table = open.find(({ name }) => name === entry.name) ?? new DeltaTable(join(lakeDir, entry.name));
    count += await removeFromTable(table, before).catch((error: unknown) => {
      // With a damaged log, nothing shows which files are left over. Whatever uses the table reports it.
      if (error instanceof CuratorError) return 0;
      throw error;
    });
  }
  return count;
}

async function removeFromTable(table: DeltaTable, before: number): Promise<number> {
  const paths = await listFiles(table.dir);
  const head = await table.log.head();
  // A writer makes the log's folder first. Data without one is what is left of a table, and may be all that is.
  if (!head && !(await ifPresent(lstat(table.log.dir)))) return 0;

  const halfCommits = paths.filter((path) => path.startsWith(`${LOG_FOLDER}/.`) && path.endsWith(".tmp"));
  const leftovers: string[] = [];
  for (const path of [...unnamedIn(head, paths.filter(isDataFileName)), ...halfCommits]) {
    if (await isOlder(join(table.dir, path), before)) leftovers.push(path);
  }
  // A log in memory would not notice a gap after its last commit, and would treat later files as leftover files.
  if (leftovers.length > 0) await table.log.at(Infinity);
  const isStillborn = !head && (await isOlder(table.dir, before));
  await removeFiles(table.dir, leftovers);
  if (isStillborn) await removeEmptyFolders(table.dir);
  return leftovers.length;
}

/** Linking a file sets its ctime, while its mtime stays that of the conversion. */
async function isOlder(path: string, than: number): Promise<boolean> {
  const found = await ifPresent(lstat(path));
  return found !== null && found.ctimeMs < than;
}
