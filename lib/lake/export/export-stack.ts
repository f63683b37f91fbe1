import type { DeltaTable } from "@/lib/lake/delta/delta-table";
import { filesOf, rowsOf } from "@/lib/lake/delta/snapshot";
import type { ExportHooks, ExportPart, ExportRequest, StackColumn } from "@/lib/lake/release-export";
import { dictionaryDigestOf, labelOf, sourceOf } from "@/lib/lake/stack-file";
import { isInSlot, keysOf } from "@/lib/lake/stack-keys";
import { columnsOf, versionOf } from "@/lib/lake/stack-version";
import type { Tasks } from "@/lib/lake/tasks";
import { digestOf } from "@/lib/text/digest";
import type { Threads } from "@/lib/threads/threads";
import { exportParts } from "./export-parts";
import type { StackFiles } from "./export-tasks";
import type { PartStore, PartWriter } from "./part";
import { notInStack, retypedColumn, wrongRowCount } from "./refusals";

const PROGRESS_EVERY_MS = 500;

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

/** Those that both the release and the stack have. */
export function columnsToRead(request: ExportRequest, held: readonly { name: string; type: string }[]): StackColumn[] {
  const types = new Map(held.map(({ name, type }) => [name, type]));
  const columns = request.columns.filter(({ name }) => types.has(name));
  for (const { name, type } of columns) if (types.get(name) !== type) throw retypedColumn(name, type, types.get(name)!);
  return columns;
}

export const onThreads = (threads: Threads<Tasks>, files: StackFiles): PartWriter => ({
  fits: (job) => threads.run("fitsInPart", { job, files }),
  async write(job, path, onRows) {
    const rowsDone = new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
    const timer = setInterval(() => onRows(rowsDone[0]!), PROGRESS_EVERY_MS);
    try {
      return await threads.run("writeExportPart", { job, path, files, rowsDone });
    } finally {
      clearInterval(timer);
    }
  },
});
