import type { StackHead } from "@/lib/adapters/lake/lake";
import { unreadableFile } from "@/lib/adapters/lake/stack/refusals";
import { columnOf } from "@/lib/adapters/lake/stack/stack-schema";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import { refusal } from "@/lib/base/errors";
import type { Threads } from "@/lib/base/threads";
import type { StackColumn } from "@/lib/core/dictionary/dictionary-column";
import type { DeltaTable } from "@/lib/formats/delta/delta-table";
import { fieldsOf, filesOf, type Snapshot } from "@/lib/formats/delta/snapshot";
import type { DamageNotes } from "./damage-notes";
import { labelOf, sourceOf, stackedRevisionOf } from "./stack-file";
import type { StackTable } from "./stack-table";

// One table version of a stack, as a release pins it.

export async function stackHead(stack: StackTable, damage: DamageNotes): Promise<StackHead> {
  const head = await stack.open();
  const tableVersion = await stack.table.lastOwnVersion(head.version);
  const snapshot = tableVersion === head.version ? head : await versionOf(stack.table, tableVersion);
  const files = filesOf(snapshot);
  const noted = await damage.among(files.map(labelOf));
  const damaged: string[] = [];
  for (const file of files.filter((one) => noted.includes(labelOf(one)))) {
    if ((await stack.files.stateOf(file)) !== "sound") damaged.push(labelOf(file));
  }
  return { tableVersion, columns: columnsOf(snapshot), revisions: files.map(stackedRevisionOf), damaged };
}

export async function versionOf(table: DeltaTable, version: number): Promise<Snapshot> {
  const snapshot = await table.log.at(version);
  if (snapshot?.version === version) return snapshot;
  throw refusal(
    "STACK_VERSION_GONE",
    `Table ${table.name} has no version ${version}.`,
    "Restore the table's folder from a backup, or draft a new release.",
  );
}

export const columnsOf = (snapshot: Snapshot): StackColumn[] => fieldsOf(snapshot).map(columnOf);

/** The log says which files to read, and no label or count is taken from it. */
export async function countRevisionRows(
  { table, files }: StackTable,
  version: number,
  threads: Threads<Tasks>,
): Promise<{ label: string | null; rows: number }[]> {
  const counts = new Map<string | null, number>();
  for (const file of filesOf(await versionOf(table, version))) {
    if (sourceOf(file)) await files.assertSound(file);
    const found = await threads.run("countLabels", table.pathOf(file)).catch((error: unknown) => {
      throw unreadableFile(labelOf(file), error);
    });
    for (const [label, rows] of found) counts.set(label, (counts.get(label) ?? 0) + rows);
  }
  return Array.from(counts, ([label, rows]) => ({ label, rows }));
}
