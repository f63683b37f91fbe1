import clsx from "clsx";
import { ArrowDown, ArrowUp, CircleAlert, CircleX, Pencil } from "lucide-react";
import { useLayoutEffect, useRef, type ReactNode, type RefObject } from "react";
import { Link } from "@/app/_ui/link";
import { Status } from "@/app/_ui/status";
import { useAddress } from "@/app/_ui/use-address";
import { splitRowKey } from "@/lib/record/metadata-edits";
import type { SheetRow } from "@/lib/views/metadata";
import type { Grid } from "./use-grid";
import { describeColumn, type Cell, type WorkingSheet } from "./working-sheet";

type Props = {
  element: RefObject<HTMLTableElement | null>;
  sheet: WorkingSheet;
  rows: SheetRow[];
  grid: Grid;
  canEdit: boolean;
};

const HEAD = "h-8 border-r border-b bg-wash px-2 text-left font-semibold";
const WIDTHS: Record<string, string> = { survey_extended: "w-64", producers_name: "w-64" };

export function SheetGrid({ element, sheet, rows, grid, canEdit }: Props): ReactNode {
  const { anchor, reach } = grid.selection;
  const [inRows, inColumns] = [new Set(grid.range.rows), new Set(grid.range.columns)];
  const isTyping = grid.typing !== null;

  // Focus follows the active cell, but is never taken from elsewhere on the page.
  const hasFocus = useRef(false);
  useLayoutEffect(() => {
    if (hasFocus.current && !isTyping)
      element.current?.querySelector<HTMLElement>("td[tabindex='0']")?.focus({ preventScroll: true });
    element.current?.querySelector("[data-reach]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [element, anchor.row, anchor.column, reach.row, reach.column, isTyping]);

  return (
    <table
      ref={element}
      role="grid"
      aria-label="Survey metadata"
      aria-multiselectable
      aria-readonly={!canEdit}
      data-editable
      className="w-0 table-fixed border-separate border-spacing-0 text-sm"
    >
      <thead className="sticky top-0 z-20">
        <tr>
          <th scope="col" className={clsx(HEAD, "sticky left-0 w-64 pl-6")}>
            Country and survey
          </th>
          {sheet.columns.map((column) => (
            <SortHead key={column} column={column} />
          ))}
        </tr>
      </thead>
      <tbody
        className="select-none"
        onKeyDown={grid.onKeyDown}
        onFocus={() => (hasFocus.current = true)}
        onBlur={({ currentTarget, relatedTarget }) => (hasFocus.current = currentTarget.contains(relatedTarget))}
      >
        {rows.map((row) => (
          <tr key={row.key}>
            <th
              scope="row"
              className={clsx(
                "sticky left-0 z-10 h-8 border-r border-b pr-2 pl-6 text-left font-normal",
                inRows.has(row.key) ? "bg-chosen" : "bg-white",
              )}
            >
              <span className="flex items-center gap-2">
                <span className="font-mono wrap-anywhere">
                  <span className="text-muted">{splitRowKey(row.key).country}</span> {splitRowKey(row.key).survey}
                </span>
                <span className="ml-auto truncate text-xs text-muted">
                  {row.exists ? row.countryName : <RowState row={row} sheet={sheet} />}
                </span>
              </span>
            </th>
            {sheet.columns.map((column) => (
              <GridCell
                key={column}
                cell={sheet.cellAt({ row: row.key, column })}
                grid={grid}
                isSelected={inRows.has(row.key) && inColumns.has(column)}
                suggests={!row.exists}
              />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function RowState({ row, sheet: { edits } }: { row: SheetRow; sheet: WorkingSheet }): ReactNode {
  const isAdded = edits.rows.includes(row.key) || edits.cells.some((edit) => edit.row === row.key);
  return isAdded ? "New row" : <Status tone="ready">No row</Status>;
}

function SortHead({ column }: { column: string }): ReactNode {
  const { params, hrefWith } = useAddress();
  const direction = params.get("sort") === column ? (params.get("dir") ? "descending" : "ascending") : undefined;
  const next = { sort: direction === "descending" ? null : column, dir: direction === "ascending" ? "desc" : null };
  const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
  return (
    <th scope="col" aria-sort={direction} className={clsx(HEAD, WIDTHS[column] ?? "w-48")}>
      <Link href={hrefWith(next)} scroll={false} className="flex min-h-6 items-center gap-1">
        <span className="truncate">{describeColumn(column).title}</span>
        {direction && <Arrow size={12} aria-hidden />}
      </Link>
    </th>
  );
}

function markOf({ isClash, problem, isPending }: Cell): { tint: string; glyph: ReactNode } | null {
  if (isClash)
    return {
      tint: "bg-failed-tint",
      glyph: <CircleAlert size={13} role="img" aria-label="Clash" className="text-failed" />,
    };
  if (problem)
    return {
      tint: "bg-failed-tint",
      glyph: <CircleX size={13} role="img" aria-label="Invalid" className="text-failed" />,
    };
  return isPending
    ? {
        tint: "bg-attention-tint",
        glyph: <Pencil size={12} role="img" aria-label="Not saved" className="text-attention" />,
      }
    : null;
}

function GridCell({
  cell,
  grid,
  isSelected,
  suggests,
}: {
  cell: Cell;
  grid: Grid;
  isSelected: boolean;
  suggests: boolean;
}): ReactNode {
  const { row, column, value, problem, suggestion } = cell;
  const is = (place: { row: string; column: string } | null): boolean => place?.row === row && place.column === column;
  const isActive = is(grid.selection.anchor);
  const typing = is(grid.typing) ? grid.typing : null;
  const mark = markOf(cell);

  return (
    <td
      role="gridcell"
      tabIndex={isActive ? 0 : -1}
      aria-selected={isSelected}
      aria-invalid={problem !== null || undefined}
      data-reach={is(grid.selection.reach) || undefined}
      onMouseDown={({ shiftKey }) => !typing && grid.select({ row, column }, shiftKey)}
      onMouseEnter={({ buttons }) => buttons === 1 && !grid.typing && grid.select({ row, column }, true)}
      onDoubleClick={() => !typing && grid.startTyping()}
      className={clsx(
        "relative h-8 scroll-mt-8 scroll-ml-64 border-r border-b px-2 outline-none",
        mark?.tint,
        isActive
          ? "inset-ring-2 inset-ring-edge focus:inset-ring-ink"
          : isSelected && "bg-linear-to-b from-ink/8 to-ink/8",
      )}
    >
      <span className="flex items-center gap-1">
        <span className="min-w-0 grow truncate">
          {value.replaceAll("\n", " ↵ ")}
          {suggests && suggestion && <i className="text-muted">Suggested: {suggestion.value}</i>}
        </span>
        <span className="shrink-0">{mark?.glyph}</span>
      </span>
      {problem && <span className="block pb-1 text-xs text-failed">{problem}</span>}
      {typing && (
        <textarea
          autoFocus
          aria-label={`${describeColumn(column).title} of ${row}`}
          rows={1}
          value={typing.text}
          onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
          onChange={({ target }) => grid.type(target.value)}
          onBlur={grid.commit}
          className="absolute inset-x-0 top-0 z-10 field-sizing-content max-h-64 min-h-full w-full resize-none bg-white px-2 py-1.5 shadow-lg -outline-offset-2"
        />
      )}
    </td>
  );
}
