import type { DeltaTable } from "@/lib/lake/delta/delta-table";
import { filesOf, rowsOf } from "@/lib/lake/delta/snapshot";
import { exportParts } from "@/lib/lake/export/export-parts";
import type { PartStore } from "@/lib/lake/export/part";
import { columnsToRead, onThreads } from "@/lib/lake/export/part-writer";
import { notInStack, wrongRowCount } from "@/lib/lake/export/refusals";
import type { ExportHooks, ExportPart, ExportRequest } from "@/lib/lake/release-export";
import { isInSlot, keysOf } from "@/lib/lake/stack/stack-keys";
import type { Tasks } from "@/lib/lake/tasks";
import { digestOf } from "@/lib/text/digest";
import type { Threads } from "@/lib/threads/threads";
import { dictionaryDigestOf, labelOf, sourceOf } from "./stack-file";
import { columnsOf, versionOf } from "./stack-version";

/** Exports from a stack of the local lake. Whatever its log can show to be wrong is refused before a row is read. */
export async function exportStack(
  request: ExportRequest,
  hooks: ExportHooks,
  { table, store, threads }: { table: DeltaTable; store: PartStore; threads: Threads<Tasks> },
): Promise<ExportPart[]> {
  const snapshot = await versionOf(table, request.source.tableVersion);
  const held = new Map(filesOf(snapshot).map((file) => [labelOf(file), file]));
  const paths = new Map<string, string[]>();
  for (const revision of request.revisions) {
    const file = held.get(revision.label);
    if (!file || !isInSlot(keysOf(file.partitionValues), revision)) throw notInStack(revision.label, request.source);
    if (rowsOf(file) !== revision.rows) throw wrongRowCount(revision, rowsOf(file) > revision.rows ? "more" : "fewer");
    paths.set(revision.label, [table.pathOf(file)]);
  }

  const columns = columnsToRead(request, columnsOf(snapshot));

  const fingerprintOf = (label: string): string => {
    const file = held.get(label)!;
    return digestOf([dictionaryDigestOf(file), sourceOf(file)?.tableVersion, columns.map(({ name }) => name)]);
  };
  return exportParts(request, hooks, { fingerprintOf, store, writer: onThreads(threads, { paths, columns }) });
}
