import type { ReactNode } from "react";
import { ChangedRecords } from "@/app/_review/changed-records";
import { CommandForm } from "@/app/_ui/command-form";
import { Note } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { Callout } from "@/app/_ui/status";
import type { MetadataEdits } from "@/lib/record/metadata-edits";
import { counted, formatNumber, listed } from "@/lib/text/format";
import { Clash, ClashChoice, Shown } from "./clash";
import { countEdits, describeColumn, isTroubled, type WorkingSheet } from "./working-sheet";

const MAX_LISTED = 1000;

type Props = { sheet: WorkingSheet; onChange(edits: MetadataEdits): void; onSaved(): void };

/** Every pending change beside the value that it replaces. Nothing can be saved past a clash or an invalid cell. */
export function ReviewForm({ sheet, onChange, onSaved }: Props): ReactNode {
  const { edits } = sheet;
  const cells = edits.cells.map(sheet.cellAt);
  const troubled = cells.filter(isTroubled);
  const clashes = cells.filter((cell) => cell.isClash);
  const count = countEdits(edits);

  const rows = [...new Set([...troubled, ...cells])].slice(0, MAX_LISTED).map((cell) => [
    <span key="cell" className="wrap-anywhere">
      <span className="font-mono">{cell.row}</span>
      <span className="block text-xs text-muted">{describeColumn(cell.column).title}</span>
    </span>,
    <>
      <Shown value={cell.saved?.value} />
      {cell.saved?.value && <span className="block text-xs text-muted">Saved by {cell.saved.by}</span>}
    </>,
    cell.isClash ? (
      <Clash key="new" cell={cell} onResolve={(keep) => onChange(sheet.resolved([cell], keep))} />
    ) : (
      <>
        <Shown value={cell.value} />
        {cell.problem && <span className="block text-xs text-failed">{cell.problem}</span>}
      </>
    ),
  ]);

  return (
    <CommandForm
      command="saveMetadata"
      input={count > 0 && troubled.length === 0 ? edits : null}
      consequences={ChangedRecords}
      movesNoRows
      confirm={`Save ${counted(count, "change")}`}
      done={`Saved ${counted(count, "change")}.`}
      onDone={onSaved}
    >
      {count === 0 && <Note>There is nothing left to save.</Note>}
      {troubled.length > 0 && (
        <Callout tone="failed">
          {counted(troubled.length, "cell needs", "cells need")} you first. Everything is saved together, or nothing is.
          {clashes.length > 1 && (
            <ClashChoice
              mine="Keep all of mine"
              theirs="Take all of theirs"
              onResolve={(keep) => onChange(sheet.resolved(clashes, keep))}
            />
          )}
        </Callout>
      )}
      {edits.rows.length > 0 && <Note>New rows: {listed(edits.rows.slice(0, MAX_LISTED))}.</Note>}
      {edits.columns.length > 0 && <Note>New columns, which no record uses: {listed(edits.columns)}.</Note>}
      {cells.length > 0 && (
        <div tabIndex={0} role="group" aria-label="Changed cells" className="-mx-2 max-h-[42vh] overflow-y-auto px-2">
          <PlainTable label="Changes" columns={[{ title: "Cell", className: "w-40" }, "− Old", "+ New"]} rows={rows} />
          {cells.length > MAX_LISTED && (
            <Note>The grid marks the other {formatNumber(cells.length - MAX_LISTED)}.</Note>
          )}
        </div>
      )}
    </CommandForm>
  );
}
