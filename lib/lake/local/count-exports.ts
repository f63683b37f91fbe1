import { lstat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { ifPresent } from "@/lib/disk/disk";
import { AREAS } from "@/lib/lake/export/layout";
import type { Tasks } from "@/lib/lake/tasks";
import type { Threads } from "@/lib/threads/threads";
import { holdingsIn } from "./purge-exports";

export type ExportCount = { labels: string[]; unreadable: string[] };

/** The revisions that a stack's exports claim, and those that the finished zips really hold. */
export async function countExports(dir: string, threads: Threads<Tasks>): Promise<ExportCount> {
  const count: ExportCount = { labels: [], unreadable: [] };
  // A gathered zip is a link to a stored one.
  const seen = new Set<bigint>();
  for await (const { path, files, labels } of holdingsIn(dir)) {
    if (files.length > 0) count.labels.push(...(labels ?? []));
    const isUnfinished = basename(dirname(path)) === AREAS.work;
    const toParse = labels ? files.filter((file) => !isUnfinished && file.endsWith(".zip")) : files;
    for (const file of toParse) {
      const inode = (await ifPresent(lstat(file, { bigint: true })))?.ino;
      if (inode === undefined || seen.has(inode)) continue;
      seen.add(inode);
      const found = await threads.run("labelsInZip", file);
      if (found) count.labels.push(...found);
      else if (await ifPresent(lstat(file))) count.unreadable.push(file);
    }
  }
  return count;
}
