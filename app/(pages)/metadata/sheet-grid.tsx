import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useLayoutEffect, useRef, type ReactNode, type RefObject } from "react";
import { Link } from "@/app/_ui/link";
import { Status } from "@/app/_ui/status";
import { useAddress } from "@/app/_ui/use-address";
import type { SheetRow } from "@/lib/features/metadata/describe-sheet";
import { splitRowKey } from "@/lib/features/metadata/metadata-edits";
import { GridCell } from "./grid-cell";
import type { Grid } from "./use-grid";
import { describeColumn, type WorkingSheet } from "./working-sheet";

type Props = {
  element: RefObject<HTMLTableElement | null>;
  sheet: WorkingSheet;
  rows: SheetRow[];
  grid: Grid;
  canEdit: boolean;
};

const HEAD = "h-8 border-r border-b bg-wash px-2 text-left font-semibold";
/** The least widths. With the key's, they fit beside the panel and a scroll bar at 1280 px. */
const WIDTHS = new Map([
  ["survey_extended", "w-44"],
  ["producers_name", "w-32"],
  ["geog_coverage", "w-28"],
  ["data_access_note", "w-28"],
  ["github_folder", "w-22"],
]);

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
      className="w-full table-fixed border-separate border-spacing-0 text-sm"
    >
      <thead className="sticky top-0 z-20">
        <tr>
          <th scope="col" className={clsx(HEAD, "sticky left-0 w-48 pl-6")}>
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
                <span className={clsx("ml-auto text-xs text-muted", row.exists ? "truncate" : "shrink-0")}>
                  {row.exists ? row.countryName : sheet.isNew(row) ? "New row" : <Status tone="ready">No row</Status>}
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

function SortHead({ column }: { column: string }): ReactNode {
  const { params, hrefWith } = useAddress();
  const direction = params.get("sort") === column ? (params.get("dir") ? "descending" : "ascending") : undefined;
  const next = { sort: direction === "descending" ? null : column, dir: direction === "ascending" ? "desc" : null };
  const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
  return (
    <th scope="col" aria-sort={direction} className={clsx(HEAD, WIDTHS.get(column) ?? "w-40")}>
      <Link href={hrefWith(next)} scroll={false} className="flex min-h-6 items-center gap-1">
        <span className="line-clamp-2 py-1 leading-4 wrap-anywhere">{describeColumn(column).title}</span>
        {direction && <Arrow size={12} aria-hidden className="shrink-0" />}
      </Link>
    </th>
  );
}
