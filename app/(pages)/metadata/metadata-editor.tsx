"use client";

import { Download } from "lucide-react";
import { useMemo, useRef, useState, type ReactNode } from "react";
import { Dialog } from "@/app/_ui/dialog";
import { Empty, NoMatch, Note, PageHeader } from "@/app/_ui/layout";
import { FilterBar, SelectFilter, TextFilter } from "@/app/_ui/list-controls";
import { announce } from "@/app/_ui/notices";
import { Callout, Status } from "@/app/_ui/status";
import { useAddress } from "@/app/_ui/use-address";
import { cellKeyOf, type MetadataEdits } from "@/lib/record/metadata-edits";
import { counted } from "@/lib/text/format";
import type { LibraryWorkbook, Sheet } from "@/lib/views/metadata";
import { AddColumn, AddRow } from "./add-forms";
import { CellPanel } from "./cell-panel";
import { ImportButton } from "./import-button";
import { placesIn } from "./range";
import { ReviewForm } from "./review-form";
import { SheetGrid } from "./sheet-grid";
import { useGrid } from "./use-grid";
import { usePendingEdits } from "./use-pending-edits";
import { useShownRows } from "./use-shown-rows";
import { countEdits, merged, NO_EDITS, workingSheet } from "./working-sheet";

type Props = {
  sheet: Sheet;
  libraryWorkbook: LibraryWorkbook | null;
  person: string;
  canEdit: boolean;
  maxBytes: number;
};

export function MetadataEditor({ sheet: saved, libraryWorkbook, person, canEdit, maxBytes }: Props): ReactNode {
  const { params } = useAddress();
  const element = useRef<HTMLTableElement>(null);
  const pending = usePendingEdits(person);
  const sheet = useMemo(() => workingSheet(saved, pending.edits), [saved, pending.edits]);
  const rows = useShownRows(sheet, params);
  const axes = { rows: rows.map(({ key }) => key), columns: sheet.columns };
  const start = {
    row: params.get("row") ?? axes.rows[0] ?? "",
    column: params.get("column") ?? sheet.columns[0] ?? "",
  };
  const grid = useGrid({ element, axes, sheet, pending, start, canEdit });
  const [isReviewing, setReviewing] = useState(false);
  const [refusal, setRefusal] = useState<string | null>(null);

  const { edits } = sheet;
  const { anchor } = grid.selection;
  const activeRow = rows.find(({ key }) => key === anchor.row);
  const count = countEdits(edits);
  const troubled = edits.cells.map(sheet.cellAt).filter((cell) => cell.isClash || cell.problem).length;
  const lacking = saved.rows.filter((row) => !row.exists).length;
  const toAccept = rows
    .filter(({ key, exists }) => !exists && grid.range.rows.includes(key) && !edits.rows.includes(key))
    .map(({ key }) => key);

  function bringIn(imported: MetadataEdits): void {
    setRefusal(null);
    if (countEdits(imported) === 0) return announce({ tone: "done", text: "The workbook matches what is saved." });
    pending.change(merged(edits, imported));
    setReviewing(true);
  }

  function acceptSuggestions(): void {
    const suggested = placesIn({ rows: toAccept, columns: sheet.columns }).map(sheet.cellAt);
    const values = suggested.flatMap((cell) => (cell.suggestion ? { ...cell, value: cell.suggestion.value } : []));
    pending.change({ ...sheet.withValues(values), rows: [...edits.rows, ...toAccept] });
  }

  const tool = (label: string, act: (() => void) | null | false): ReactNode => (
    // The grid keeps its focus, so typing can go on.
    <button
      className="button font-normal"
      disabled={!act}
      onMouseDown={(event) => !grid.typing && event.preventDefault()}
      onClick={act || undefined}
    >
      {label}
    </button>
  );

  return (
    <>
      <PageHeader
        title="Survey metadata"
        summary={`${counted(saved.rows.length - lacking, "row")}. ${lacking > 0 ? `${counted(lacking, "discovered survey has", "discovered surveys have")} none yet.` : ""}`}
      >
        {canEdit ? (
          <ImportButton maxBytes={maxBytes} onRead={bringIn} onRefused={setRefusal} />
        ) : (
          <Note>You need the analyst role to edit.</Note>
        )}
        <a download href="/metadata/workbook" className="button">
          <Download size={14} aria-hidden /> Export
        </a>
      </PageHeader>
      <div className="flex flex-col gap-2 px-6 empty:hidden">
        {refusal && (
          <Callout tone="failed" role="alert">
            {refusal}
          </Callout>
        )}
        {canEdit && libraryWorkbook && <LibraryOffer workbook={libraryWorkbook} onImport={bringIn} />}
      </div>
      <FilterBar>
        <TextFilter first name="q" label="Filter by any text" width="w-44" />
        <SelectFilter name="missing" label="Rows" any="All surveys" options={[["yes", "Without a row"]]} />
        {canEdit && (
          <div className="ml-auto flex flex-wrap gap-2">
            {tool("Undo", pending.undo)}
            {tool("Redo", pending.redo)}
            {tool("Fill down", rows.length > 1 && grid.fillDown)}
            {tool("Accept suggestions", toAccept.length > 0 && acceptSuggestions)}
            <AddRow
              sheet={sheet}
              onAdd={(row) => (
                pending.change({ ...edits, rows: [row, ...edits.rows] }),
                grid.select({ row, column: start.column })
              )}
            />
            <AddColumn
              sheet={sheet}
              onAdd={(column) => (
                pending.change({ ...edits, columns: [...edits.columns, column] }),
                grid.select({ ...anchor, column })
              )}
            />
          </div>
        )}
      </FilterBar>

      {activeRow ? (
        <div className="flex min-h-0 grow flex-col lg:flex-row">
          <div className="min-w-0 grow overflow-auto max-lg:max-h-96">
            <SheetGrid element={element} sheet={sheet} rows={rows} grid={grid} canEdit={canEdit} />
          </div>
          <section
            aria-label="The active cell"
            className="flex shrink-0 flex-col gap-4 overflow-y-auto p-4 max-lg:border-t lg:w-72 lg:border-l"
          >
            <CellPanel
              key={cellKeyOf(anchor)}
              saved={saved}
              sheet={sheet}
              row={activeRow}
              cell={sheet.cellAt(anchor)}
              canEdit={canEdit}
              onChange={pending.change}
            />
          </section>
        </div>
      ) : (
        <div className="grow">
          {sheet.rows.length > 0 ? (
            <NoMatch clearHref="/metadata" />
          ) : (
            <Empty title="There are no surveys yet">
              Import the team&apos;s workbook, or run the daily job to discover them.
            </Empty>
          )}
        </div>
      )}

      {count > 0 && canEdit && (
        <section
          aria-label="Pending changes"
          className="flex shrink-0 flex-wrap items-center gap-3 border-t bg-wash px-6 py-2"
        >
          <Dialog
            opener={{ label: `Review and save ${counted(count, "change")}`, primary: true, shortcut: "Ctrl S" }}
            title="Review the changes"
            open={isReviewing}
            onOpenChange={setReviewing}
          >
            <ReviewForm sheet={sheet} onChange={pending.change} onSaved={pending.finish} />
          </Dialog>
          {tool(
            "Discard",
            () => (pending.change(NO_EDITS), announce({ tone: "done", text: "Discarded. Undo brings them back." })),
          )}
          {troubled > 0 && <Status tone="failed">{counted(troubled, "cell needs", "cells need")} you</Status>}
          <Note>
            {pending.isStored
              ? "They are kept in this browser until you save."
              : "They are too large for this browser to keep, so save before you leave."}
          </Note>
        </section>
      )}
    </>
  );
}

function LibraryOffer({
  workbook: { path, problem, edits },
  onImport,
}: {
  workbook: LibraryWorkbook;
  onImport(edits: MetadataEdits): void;
}): ReactNode {
  if (problem) return <Callout tone="attention">The library&apos;s workbook cannot be imported. {problem}</Callout>;
  if (!edits) return null;
  return (
    <Callout tone="neutral">
      <span className="flex flex-wrap items-center gap-x-3">
        The library has {path}, and it differs from what is saved here.
        <button className="button button-small" onClick={() => onImport(edits)}>
          Review the differences
        </button>
      </span>
    </Callout>
  );
}
