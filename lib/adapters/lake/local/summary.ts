import type { InScratch, Replacement, SummaryColumn, SummaryRow } from "@/lib/adapters/lake/lake";
import { SOURCE_TAG, summaryContent } from "@/lib/adapters/lake/summary-content";
import { holds, isIntact, overwrite } from "@/lib/formats/delta/content";
import type { DeltaTable } from "@/lib/formats/delta/delta-table";
import { filesOf } from "@/lib/formats/delta/snapshot";
import { readRowGroups } from "@/lib/formats/parquet/read-parquet";
import { removeForbidden } from "./purge";

export async function writeSummary(
  table: DeltaTable,
  columns: readonly SummaryColumn[],
  rows: readonly SummaryRow[],
  scratchDir: string,
): Promise<number> {
  const content = await summaryContent(columns, rows, scratchDir);
  const { version } = await table.transact(async (head) =>
    head && holds(head, content) && (await isIntact(table, head)) ? null : overwrite(head, content, ""),
  );
  return version;
}

export async function replaceWithoutHistory(
  table: DeltaTable,
  { source, columns, makeRows, beforeCommit }: Replacement,
  inScratch: InScratch,
): Promise<void> {
  const head = await inScratch((scratchDir) =>
    table.transact(async (head) => {
      const isCurrent = head && filesOf(head).some(({ tags }) => tags?.[SOURCE_TAG] === source);
      if (isCurrent && (await isIntact(table, head))) return null;
      const content = await summaryContent(columns, await makeRows(), scratchDir);
      await beforeCommit();
      return overwrite(head, content, "", { [SOURCE_TAG]: source });
    }),
  );
  // A worker that has lost its lease must not delete the file of the next one.
  await beforeCommit();
  const kept = new Set(filesOf(head).map(({ path }) => path));
  await removeForbidden(table, (path) => !kept.has(path));
}

export async function isAsReplaced(table: DeltaTable): Promise<boolean> {
  const head = await table.log.head();
  const kept = new Set(filesOf(head).map(({ path }) => path));
  return (await table.filesOnDisk()).every((path) => kept.has(path)) && (!head || (await isIntact(table, head)));
}

export async function readSummary(table: DeltaTable, columns: readonly string[]): Promise<(string | null)[][]> {
  const head = await table.log.head();
  const rows: (string | null)[][] = [];
  for (const file of head && (await isIntact(table, head)) ? filesOf(head) : []) {
    for await (const group of readRowGroups(table.pathOf(file))) {
      const values = await Promise.all(columns.map(group.read));
      for (let row = 0; row < group.rows; row++) rows.push(values.map((column) => column[row]?.toString() ?? null));
    }
  }
  return rows;
}
