import { holds, isIntact, overwrite } from "@/lib/lake/delta/content";
import type { DeltaTable } from "@/lib/lake/delta/delta-table";
import { filesOf } from "@/lib/lake/delta/snapshot";
import type { SummaryColumn, SummaryRow } from "@/lib/lake/lake";
import { summaryContent } from "@/lib/lake/summary-content";
import { readRowGroups } from "@/lib/parquet/read-parquet";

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
