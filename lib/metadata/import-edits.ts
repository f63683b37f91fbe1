import { z } from "zod";
import type { Tx } from "@/lib/db/client";
import type { MetadataTable } from "@/lib/db/settings";
import { cellKeyOf, editsOfImport, type MetadataEdits } from "@/lib/record/metadata-edits";
import { loadMetadata } from "./metadata-table";

const pastEdit = z.object({ column: z.string(), before: z.string() });

/**
 * A workbook as edits to review. Where it holds a value that someone has since replaced, it may simply be older than
 * that edit, so that value is also the cell's base, which makes it a clash.
 */
export async function importEdits(db: Tx, workbook: MetadataTable): Promise<MetadataEdits> {
  const edits = editsOfImport(workbook, await loadMetadata(db));
  const history = await db.auditEvent.findMany({
    where: { type: "metadata.edited", subject: { in: [...new Set(edits.cells.map(({ row }) => row))] } },
    select: { subject: true, details: true },
  });
  const replaced = new Set(
    history.map(({ subject: row, details }) => {
      const { column, before } = pastEdit.parse(details);
      return `${cellKeyOf({ row, column })}\n${before}`;
    }),
  );
  const cells = edits.cells.map((edit) =>
    replaced.has(`${cellKeyOf(edit)}\n${edit.value}`) ? { ...edit, base: edit.value } : edit,
  );
  return { ...edits, cells };
}
