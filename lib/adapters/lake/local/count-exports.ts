import { lstat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { AREAS } from "@/lib/adapters/lake/export/layout";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import { ifPresent } from "@/lib/base/disk";
import type { Threads } from "@/lib/base/threads";
import { removeFolder, type ExportFolder } from "./export-folder";
import { holdingsIn, type Holding } from "./purge-exports";

/** Each damaged file comes with the labels that its folder claims. */
export type ExportCount = { labels: string[]; damaged: { path: string; labels: string[] }[] };

/** The revisions that a stack's exports claim, and those that the finished zips really hold. */
export async function countExports(exports: ExportFolder, threads: Threads<Tasks>): Promise<ExportCount> {
  const count: ExportCount = { labels: [], damaged: [] };
  // A gathered zip is a link to a stored one.
  const seen = new Set<bigint>();
  for await (const holding of holdingsIn(exports.dir)) {
    const claimed = holding.labels ?? [];
    if (holding.files.length > 0) count.labels.push(...claimed);
    for (const path of finishedIn(holding)) {
      const inode = (await ifPresent(lstat(path, { bigint: true })))?.ino;
      if (inode === undefined || seen.has(inode)) continue;
      seen.add(inode);
      const found = await threads.run("labelsInZip", path);
      count.labels.push(...(found ?? []));
      const isSound = found && !(await exports.differsFromNote(path));
      if (!isSound && (await ifPresent(lstat(path)))) count.damaged.push({ path, labels: claimed });
    }
  }
  return count;
}

/** Removes each folder that claims the revision and has a damaged zip. An export makes it again. */
export async function removeDamagedExports(
  exports: ExportFolder,
  label: string,
  threads: Threads<Tasks>,
): Promise<void> {
  for await (const holding of holdingsIn(exports.dir)) {
    for (const path of holding.labels?.includes(label) ? finishedIn(holding) : []) {
      if ((await exports.differsFromNote(path)) || !(await threads.run("labelsInZip", path)))
        await removeFolder(holding.path);
    }
  }
}

function finishedIn({ path, files, labels }: Holding): string[] {
  const isUnfinished = basename(dirname(path)) === AREAS.work;
  return labels ? files.filter((file) => !isUnfinished && file.endsWith(".zip")) : files;
}
