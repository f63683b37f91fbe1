import type { ReactNode } from "react";
import type { SheetRow } from "@/lib/features/metadata/describe-sheet";
import { AddColumn, AddRow } from "./add-forms";
import { placesIn } from "./range";
import type { Grid } from "./use-grid";
import type { PendingEdits } from "./use-pending-edits";
import type { WorkingSheet } from "./working-sheet";

type ToolProps = { grid: Grid; act: (() => void) | null | false; children: ReactNode };

/** The grid keeps its focus, so typing can go on. */
export const Tool = ({ grid, act, children }: ToolProps): ReactNode => (
  <button
    className="button"
    disabled={!act}
    onMouseDown={(event) => !grid.typing && event.preventDefault()}
    onClick={act || undefined}
  >
    {children}
  </button>
);

type Props = { sheet: WorkingSheet; rows: SheetRow[]; grid: Grid; pending: PendingEdits };

export function GridTools({ sheet, rows, grid, pending }: Props): ReactNode {
  const { edits, columns } = sheet;
  const { anchor } = grid.selection;
  const toAccept = rows
    .filter(({ key, exists }) => !exists && grid.range.rows.includes(key) && !edits.rows.includes(key))
    .map(({ key }) => key);

  function acceptSuggestions(): void {
    const suggested = placesIn({ rows: toAccept, columns }).map(sheet.cellAt);
    const values = suggested.flatMap((cell) => (cell.suggestion ? { ...cell, value: cell.suggestion.value } : []));
    pending.change({ ...sheet.withValues(values), rows: [...edits.rows, ...toAccept] });
  }

  function addRow(row: string): void {
    pending.change({ ...edits, rows: [row, ...edits.rows] });
    grid.select({ row, column: columns[0] ?? "" });
  }

  function addColumn(column: string): void {
    pending.change({ ...edits, columns: [...edits.columns, column] });
    grid.select({ ...anchor, column });
  }

  return (
    <div className="ml-auto flex flex-wrap gap-2">
      <Tool grid={grid} act={pending.undo}>
        Undo
      </Tool>
      <Tool grid={grid} act={pending.redo}>
        Redo
      </Tool>
      <Tool grid={grid} act={rows.length > 1 && grid.fillDown}>
        Fill down
      </Tool>
      <Tool grid={grid} act={toAccept.length > 0 && acceptSuggestions}>
        Accept suggestions
      </Tool>
      <AddRow sheet={sheet} onAdd={addRow} />
      <AddColumn sheet={sheet} onAdd={addColumn} />
    </div>
  );
}
