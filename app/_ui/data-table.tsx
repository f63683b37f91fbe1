"use client";

import {
  createColumnHelper,
  functionalUpdate,
  rowSelectionFeature,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { useSelection } from "./selection";
import { useAddress } from "./use-address";

export type Column = { id: string; title: string; sortable?: boolean; number?: boolean; className?: string };
/** Cells are rendered by the server, in the order of the columns. `name` is for an id that people do not know. */
export type Row = { id: string; name?: string; cells: ReactNode[]; selectable?: boolean; isCurrent?: boolean };

const features = tableFeatures({ rowSortingFeature, rowSelectionFeature });
const helper = createColumnHelper<typeof features, Row>();

type Props = { label: string; columns: Column[]; rows: Row[]; sort?: { sort: string; dir: "asc" | "desc" } };

/** One page of a list. The server sorts and pages it, from the address. */
export function DataTable({ label, columns, rows, sort }: Props): ReactNode {
  const { go } = useAddress();
  const [rowSelection, onRowSelectionChange] = useSelection();
  const sorting = useMemo(() => (sort ? [{ id: sort.sort, desc: sort.dir === "desc" }] : []), [sort]);
  const definitions = useMemo(
    () =>
      helper.columns(
        columns.map(({ id, sortable = false }, index) =>
          helper.accessor((row) => row.cells[index], { id, enableSorting: sortable }),
        ),
      ),
    [columns],
  );
  const table = useTable({
    features,
    columns: definitions,
    data: rows,
    getRowId: (row) => row.id,
    state: { sorting, rowSelection },
    manualSorting: true,
    enableSortingRemoval: false,
    sortDescFirst: false,
    onSortingChange(update) {
      const [next] = functionalUpdate(update, sorting);
      go({ sort: next?.id, dir: next?.desc ? "desc" : null, page: null });
    },
    enableRowSelection: (row) => row.original.selectable === true,
    onRowSelectionChange,
  });
  const canSelect = rows.some((row) => row.selectable);
  const classOf = (index: number): string => clsx(columns[index]?.number && "number", columns[index]?.className);

  return (
    <table aria-label={label} className="rows rows-wide">
      <thead className="sticky top-0 z-10 bg-white">
        <tr>
          {canSelect && (
            <th scope="col" className="w-0 pr-0!">
              <input
                type="checkbox"
                className="block"
                aria-label="Select all on this page"
                checked={table.getIsAllRowsSelected()}
                onChange={table.getToggleAllRowsSelectedHandler()}
              />
              <span className="sr-only">Selected</span>
            </th>
          )}
          {table.getAllLeafColumns().map((column, index) => {
            const sorted = column.getIsSorted();
            const Arrow = sorted === "desc" ? ArrowDown : ArrowUp;
            return (
              <th
                key={column.id}
                scope="col"
                className={classOf(index)}
                aria-sort={sorted ? (sorted === "asc" ? "ascending" : "descending") : undefined}
              >
                {column.getCanSort() ? (
                  <button
                    className="inline-flex min-h-6 items-center gap-1 hover:text-ink"
                    onClick={column.getToggleSortingHandler()}
                  >
                    {columns[index]?.title}
                    {sorted && <Arrow size={12} aria-hidden />}
                  </button>
                ) : (
                  columns[index]?.title
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id} data-row className={clsx(row.original.isCurrent && "bg-chosen")}>
            {canSelect && (
              <td className="pr-0!">
                {row.getCanSelect() && (
                  <input
                    type="checkbox"
                    className="block"
                    aria-label={`Select ${row.original.name ?? row.id}`}
                    checked={row.getIsSelected()}
                    onChange={row.getToggleSelectedHandler()}
                  />
                )}
              </td>
            )}
            {row.original.cells.map((cell, index) => (
              <td key={index} className={classOf(index)}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
