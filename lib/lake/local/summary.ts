import { holds, isIntact, overwrite } from "@/lib/lake/delta/content";
import type { DeltaTable } from "@/lib/lake/delta/delta-table";
import type { SummaryColumn, SummaryRow } from "@/lib/lake/lake";
import { summaryContent } from "@/lib/lake/summary-content";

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
