"use client";

import clsx from "clsx";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { InBrowser } from "@/app/_ui/in-browser";
import { Link } from "@/app/_ui/link";
import { cellLooks } from "@/app/_ui/looks";
import { useAddress } from "@/app/_ui/use-address";
import { cellStates, type CellState } from "@/lib/rules/slot-cell";
import { groupBy } from "@/lib/text/group-by";
import type { Country } from "@/lib/views/countries";
import type { SlotCell } from "@/lib/views/slots";

const MARKS: Record<CellState, { glyph: string; className: string }> = {
  stacked: { glyph: "✓", className: "bg-done-tint text-done" },
  fallback: { glyph: "↓", className: "bg-done-tint text-done" },
  overridden: { glyph: "≠", className: "bg-done-tint text-done" },
  pending: { glyph: "→", className: "bg-attention-tint text-attention" },
  decision: { glyph: "!", className: "bg-attention text-white" },
  unapproved: { glyph: "○", className: "bg-chosen text-muted" },
  excluded: { glyph: "×", className: "bg-chosen text-muted" },
};
const MARK = "grid h-6 min-w-6 place-items-center rounded-sm px-0.5 text-xs font-semibold whitespace-nowrap";
const QUARTERS = ["Q1", "Q2", "Q3", "Q4"];

const yearOf = (id: string): number => Number(id.slice(4, 8));

/** Left and right go from slot to slot; up and down, to the nearest year of the next country. */
function slotAfter(key: string, id: string, rows: string[][]): string | undefined {
  const rowIndex = rows.findIndex((row) => row.includes(id));
  const row = rows[rowIndex] ?? [];
  const nearest = (other: string[] = []): string | undefined =>
    other.toSorted((a, b) => Math.abs(yearOf(a) - yearOf(id)) - Math.abs(yearOf(b) - yearOf(id)))[0];
  const moves: Record<string, string | undefined> = {
    ArrowLeft: row[row.indexOf(id) - 1],
    ArrowRight: row[row.indexOf(id) + 1],
    ArrowUp: nearest(rows[rowIndex - 1]),
    ArrowDown: nearest(rows[rowIndex + 1]),
    Home: row[0],
    End: row.at(-1),
  };
  return moves[key];
}

type Props = { cells: SlotCell[]; countries: Country[]; only?: CellState; openSlot?: string };

export function SlotGrid({ cells, countries, only, openSlot }: Props): ReactNode {
  const { hrefWith } = useAddress();
  const byState = groupBy(cells, (cell) => cell.state);

  return (
    <>
      <nav aria-label="Legend and filter" className="flex shrink-0 flex-wrap items-center gap-x-1 px-5 py-2 text-sm">
        {cellStates.map((state) => (
          <Link
            key={state}
            href={hrefWith({ state: state === only ? null : state })}
            aria-current={state === only ? "true" : undefined}
            className="flex items-center gap-1.5 rounded-md border border-transparent p-1 pr-2 hover:bg-wash aria-[current]:border-ink"
          >
            <span aria-hidden className={clsx(MARK, MARKS[state].className)}>
              {MARKS[state].glyph}
            </span>
            {cellLooks[state][1]} <span className="text-muted tabular-nums">{byState.get(state)?.length ?? 0}</span>
          </Link>
        ))}
        <span className="p-1 text-muted">C is Confidential, L is GLD-Light, and a blank has no survey.</span>
      </nav>
      <div className="min-h-48 grow overflow-auto border-t">
        {/* A whole library is thousands of cells, which the browser can draw as well as the server. */}
        <InBrowser>
          <Grid cells={only ? (byState.get(only) ?? []) : cells} countries={countries} openSlot={openSlot} />
        </InBrowser>
      </div>
    </>
  );
}

function Grid({ cells, countries, openSlot }: Props): ReactNode {
  const { go } = useAddress();
  const table = useRef<HTMLTableElement>(null);
  const [focused, setFocused] = useState(openSlot);
  const byId = new Map(cells.map((cell) => [cell.id, cell]));
  const byCountry = groupBy(cells, (cell) => cell.id.slice(0, 3));
  const shown = countries.filter(({ code }) => byCountry.has(code));
  const rows = shown.map(({ code }) => (byCountry.get(code) ?? []).map((cell) => cell.id));
  const [first = 0, ...later] = cells.map((cell) => yearOf(cell.id)).sort();
  const years = Array.from({ length: (later.at(-1) ?? first) - first + 1 }, (_, index) => first + index);
  const tabStop = focused && byId.has(focused) ? focused : rows[0]?.[0];
  const buttonOf = (id?: string): HTMLElement | null => table.current?.querySelector(`[data-slot="${id}"]`) ?? null;

  // Recent years matter most, so the grid opens at its right-hand end.
  useEffect(() => table.current?.parentElement?.scrollTo({ left: table.current.scrollWidth }), []);
  useEffect(() => {
    const button = table.current?.querySelector<HTMLElement>(`[data-slot="${openSlot}"]`);
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return () => void (document.activeElement === document.body && button?.focus());
  }, [openSlot]);

  function onKeyDown(event: KeyboardEvent): void {
    const next = tabStop && slotAfter(event.key, tabStop, rows);
    if (!next) return;
    event.preventDefault();
    buttonOf(next)?.focus();
  }

  function mark(id: string, country: string): ReactNode {
    const cell = byId.get(id);
    if (!cell) return <span key={id} />;
    const { state, light, confidential } = cell;
    const isStacked = cellLooks[state][0] === "done";
    const name = [
      `${country} ${id.slice(4).replace("-", " ")}`,
      cellLooks[state][1],
      light && "GLD-Light",
      confidential ? "Confidential" : isStacked && "Official Use",
    ]
      .filter(Boolean)
      .join(", ");
    return (
      <button
        key={id}
        data-slot={id}
        tabIndex={id === tabStop ? 0 : -1}
        aria-label={name}
        title={name}
        aria-expanded={id === openSlot}
        onFocus={() => setFocused(id)}
        onClick={() => go({ slot: id })}
        className={clsx(
          MARK,
          "w-full scroll-m-12 scroll-ml-48 hover:brightness-95",
          MARKS[state].className,
          id === openSlot && "ring-2 ring-ink",
        )}
      >
        {`${MARKS[state].glyph}${confidential ? "C" : ""}${light ? "L" : ""}`}
      </button>
    );
  }

  if (cells.length === 0) return <p className="p-6 text-sm text-muted">No slot is in this state.</p>;
  return (
    <table
      ref={table}
      role="grid"
      aria-label="Slots by country and year"
      onKeyDown={onKeyDown}
      className="border-separate border-spacing-0 text-sm"
    >
      <thead className="sticky top-0 z-20 bg-white">
        <tr>
          <th
            scope="col"
            className="sticky left-0 h-8 border-r border-b bg-white pr-4 pl-6 text-left font-semibold text-muted"
          >
            Country
          </th>
          {years.map((year) => (
            <th key={year} scope="col" className="min-w-14 border-b font-semibold text-muted tabular-nums">
              {year}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {shown.map(({ code, name }) => (
          <tr key={code}>
            <th
              scope="row"
              className="sticky left-0 z-10 h-8 border-r border-b bg-white pr-4 pl-6 text-left font-normal whitespace-nowrap"
            >
              {name}
            </th>
            {years.map((year) => {
              const quarters = QUARTERS.map((quarter) => `${code}-${year}-${quarter}`);
              return (
                <td key={year} className="border-b px-0.75 py-1">
                  <div className="flex flex-col gap-0.5">
                    {byId.has(`${code}-${year}`) && mark(`${code}-${year}`, name)}
                    {quarters.some((id) => byId.has(id)) && (
                      <div className="grid auto-rows-[24px] grid-cols-2 grid-rows-2 gap-0.5">
                        {quarters.map((id) => mark(id, name))}
                      </div>
                    )}
                  </div>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
