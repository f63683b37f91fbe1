import { z } from "zod";
import { groupBy } from "@/lib/base/collections";
import { rowKeyOf } from "@/lib/core/catalog-record/survey-metadata";
import type { Tx } from "@/lib/core/db/client";
import type { MetadataTable } from "@/lib/core/db/settings";
import { eventOfBase, METADATA_EVENTS } from "./export-base";
import { cellKeyOf, editsOfImport, type CellEdit, type MetadataEdits } from "./metadata-edits";
import { listDiscovered, loadMetadata } from "./metadata-table";

export type Import = {
  /** One whose base is null is a clash. */
  edits: MetadataEdits;
  /** Cells that were saved after the export, and that nobody changed in the file. They stay as saved. */
  kept: { row: string; column: string }[];
  /** False when the file differs only by values that have since been replaced. */
  hasNews: boolean;
};

type PastEdit = { actor: string; before: string };
const editDetails = z.object({ column: z.string(), before: z.string() });

/** A workbook as edits to review: what `person` changed in it, as far as that can be known. */
export async function importEdits(db: Tx, workbook: MetadataTable, person: string): Promise<Import> {
  const differences = editsOfImport(workbook, await loadMetadata(db));
  const exportedAfter = await eventOfBase(db, workbook.basedOn);
  const subjects = new Set([...differences.cells.map(({ row }) => row), ...differences.rows, ...differences.columns]);
  const events = await db.auditEvent.findMany({
    where: { type: { in: METADATA_EVENTS }, subject: { in: [...subjects] }, id: { gt: exportedAfter ?? 0 } },
    select: { actor: true, type: true, subject: true, details: true },
    orderBy: { id: "asc" },
  });
  const history = groupBy(
    events
      .filter(({ type }) => type === "metadata.edited")
      .map(({ actor, subject: row, details }) => ({ actor, row, ...editDetails.parse(details) })),
    cellKeyOf,
  );

  const [cells, kept]: [CellEdit[], Import["kept"]] = [[], []];
  let hasNewValue = false;
  for (const edit of differences.cells) {
    const past = history.get(cellKeyOf(edit)) ?? [];
    const verdict = exportedAfter === null ? withoutBase(edit, past, person) : sinceExport(edit, past);
    hasNewValue ||= !wasReplaced(edit, past);
    if (verdict === "keep") kept.push({ row: edit.row, column: edit.column });
    else cells.push(verdict === "clash" ? { ...edit, base: null } : edit);
  }

  // An export lists the surveys that have no row, and may list what has since been removed. Only a value adds those.
  const removed = exportedAfter === null ? [] : events.map(({ subject }) => subject);
  const needsValue = new Set([...(await listDiscovered(db)).map(rowKeyOf), ...removed]);
  const filled = new Set(cells.flatMap(({ row, column }) => [row, column]));
  const isAdded = (name: string): boolean => filled.has(name) || !needsValue.has(name);
  const edits = { cells, rows: differences.rows.filter(isAdded), columns: differences.columns.filter(isAdded) };
  return { edits, kept, hasNews: hasNewValue || edits.rows.length > 0 };
}

type Verdict = "save" | "keep" | "clash";

const wasReplaced = ({ value }: CellEdit, past: PastEdit[]): boolean => past.some(({ before }) => before === value);

/** `past` holds the cell's edits since the export, so the first of them replaced the exported value. */
function sinceExport({ base: saved, value }: CellEdit, past: PastEdit[]): Verdict {
  const exported = past[0]?.before ?? saved;
  if (value === exported) return "keep";
  return saved === exported ? "save" : "clash";
}

/** The file may be of any age. So it neither replaces another person's value, nor brings back one that was replaced. */
function withoutBase(edit: CellEdit, past: PastEdit[], person: string): Verdict {
  const isAnothers = edit.base !== "" && past.at(-1)?.actor !== person;
  return isAnothers || wasReplaced(edit, past) ? "clash" : "save";
}
