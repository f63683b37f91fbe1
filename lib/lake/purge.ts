import { dirname, join } from "node:path";
import { CuratorError } from "@/lib/errors/curator-error";
import { counted } from "@/lib/text/format";
import type { DeltaTable } from "./delta/delta-table";
import { flush, ifPresent, removeEmptyFolders, removeFiles } from "@/lib/disk/disk";
import { filesOf } from "./delta/snapshot";
import { assertWritable } from "./delta/writable";
import { labelOf, markIn, markOf } from "./stack-file";

/** Goes by what is on disk and not by the log, and keeps a file only if its name shows an allowed revision. */
export async function purge(table: DeltaTable, allowedLabels: ReadonlySet<string>): Promise<number> {
  const allowedMarks = new Set([...allowedLabels].map(markOf));
  const isForbidden = (path: string): boolean => !allowedMarks.has(markIn(path) ?? "");
  const findForbidden = async (): Promise<string[]> => (await table.filesOnDisk()).filter(isForbidden);

  const head = await table.log.head();
  if (head) assertWritable(table.name, head);
  const live = filesOf(head).find((file) => !allowedLabels.has(labelOf(file)) || isForbidden(file.path));
  if (live) throw stillStacked(table.name, labelOf(live));

  const forbidden = await findForbidden();
  await removeFiles(table.dir, forbidden);
  await removeEmptyFolders(table.dir);
  // An unlink that a power cut undid would bring the rows back after the purge was reported done.
  for (const dir of foldersAbove(forbidden)) await ifPresent(flush(join(table.dir, dir)));

  assertPurged(table.name, (await findForbidden()).length);
  return forbidden.length;
}

export const stillStacked = (name: string, label: string): CuratorError =>
  new CuratorError("PURGE_STILL_STACKED", {
    message: `${name} still holds ${label}, so nothing was purged.`,
    nextStep: "It is purged once its slot has been restacked.",
    transient: true,
  });

export function assertPurged(name: string, filesLeft: number): void {
  if (filesLeft === 0) return;
  throw new CuratorError("PURGE_INCOMPLETE", {
    message: `${name} still has ${counted(filesLeft, "file")} that should have been purged.`,
    nextStep: "Check that nothing else writes to its folder.",
    transient: true,
  });
}

function foldersAbove(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (let path of paths) while (path !== ".") folders.add((path = dirname(path)));
  return folders;
}
