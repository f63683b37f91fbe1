import type { SummaryColumn, SummaryRow } from "@/lib/adapters/lake/lake";
import { summaryContent } from "@/lib/adapters/lake/summary-content";
import { holds, isIntact, overwrite } from "@/lib/formats/delta/content";
import type { DeltaTable } from "@/lib/formats/delta/delta-table";
import { filesOf } from "@/lib/formats/delta/snapshot";
import { readRowGroups } from "@/lib/formats/parquet/read-parquet";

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
