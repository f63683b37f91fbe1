import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { StackCount, StackRows } from "@/lib/adapters/lake/lake";
import { keysOf } from "@/lib/adapters/lake/stack/stack-keys";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import type { Threads } from "@/lib/base/threads";
import { unnamedIn } from "@/lib/formats/delta/delta-table";
import { filesOf, rowsOf, type AddFile } from "@/lib/formats/delta/snapshot";
import { countExports } from "./count-exports";
import type { DamageNotes } from "./damage-notes";
import type { ExportFolder } from "./export-folder";
import { labelOf } from "./stack-file";
import type { StackTable } from "./stack-table";

export async function countStack(
  { table, files }: StackTable,
  exports: ExportFolder,
  damage: DamageNotes,
  threads: Threads<Tasks>,
): Promise<StackCount> {
  const head = await table.log.head();
  const onDisk = await table.filesOnDisk();
  const counts = new Map(
    await Promise.all(
      onDisk.map(async (path) => [path, await threads.run("countRows", join(table.dir, path))] as const),
    ),
  );

  const damaged = new Set(onDisk.filter((path) => counts.get(path) === null));
  const live = new Map<string, StackRows>();
  for (const file of filesOf(head)) {
    const path = decodeURIComponent(file.path);
    const found = counts.get(path);
    if (!isDeepStrictEqual(found, asLogged(file))) damaged.add(path);
    for (const { rows, ...identity } of found ?? []) {
      const key = JSON.stringify(identity);
      live.set(key, { ...identity, rows: rows + (live.get(key)?.rows ?? 0) });
    }
  }

  for (const file of await files.everLogged()) {
    const path = decodeURIComponent(file.path);
    if ((await files.stateOf(file)) === "damaged") damaged.add(path);
    if (damaged.has(path)) await damage.add(labelOf(file));
  }

  const labels = [...counts.values()].flatMap((found) => found ?? []).map(({ label }) => label);
  const exported = await countExports(exports, threads);
  for (const label of exported.damaged.flatMap((zip) => zip.labels)) await damage.add(label);
  return {
    live: [...live.values()],
    labelsOnDisk: [...new Set([...labels, ...exported.labels])].sort(),
    leftovers: unnamedIn(head, onDisk),
    damagedFiles: [...damaged, ...exported.damaged.map(({ path }) => relative(table.dir, path))],
  };
}

const asLogged = (file: AddFile): StackRows[] =>
  rowsOf(file) === 0 ? [] : [{ ...keysOf(file.partitionValues), label: labelOf(file), rows: rowsOf(file) }];
