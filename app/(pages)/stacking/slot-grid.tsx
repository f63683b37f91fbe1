"use client";

import clsx from "clsx";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { InBrowser } from "@/app/_ui/in-browser";
import { cellLooks } from "@/app/_ui/looks";
import { useAddress } from "@/app/_ui/use-address";
import { groupBy } from "@/lib/base/collections";
import { slotKeysOf } from "@/lib/core/names/slot-id";
import type { SlotCell } from "@/lib/features/stacking/list-slots";
import type { CellState } from "@/lib/features/stacking/slot-cell";
import type { Country } from "@/lib/features/surveys/countries";
import { MARK, MARKS, SlotLegend } from "./slot-legend";

const QUARTERS = ["Q1", "Q2", "Q3", "Q4"];

const buttonOf = (table: HTMLElement | null, id?: string): HTMLElement | null | undefined =>
  table?.querySelector<HTMLElement>(`[data-slot="${id}"]`);

const yearOf = (id: string): number => slotKeysOf(id).year;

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
  const shown = cells.filter(({ state }) => !only || state === only);
  return (
    <>
      <SlotLegend cells={cells} only={only} />
      <div className="min-h-48 grow overflow-auto border-t">
        {/* A whole library is thousands of cells, which the browser can draw as well as the server. */}
        <InBrowser>
          <Grid cells={shown} countries={countries} openSlot={openSlot} />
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
  const byCountry = groupBy(cells, (cell) => slotKeysOf(cell.id).country);
  const shown = countries.filter(({ code }) => byCountry.has(code));
  const rows = shown.map(({ code }) => (byCountry.get(code) ?? []).map((cell) => cell.id));
  const [first = 0, ...later] = cells.map((cell) => yearOf(cell.id)).sort();
  const years = Array.from({ length: (later.at(-1) ?? first) - first + 1 }, (_, index) => first + index);
  const tabStop = focused && byId.has(focused) ? focused : rows[0]?.[0];

  // Recent years matter most, so the grid opens at its right-hand end.
  useEffect(() => table.current?.parentElement?.scrollTo({ left: table.current.scrollWidth }), []);
  useEffect(() => {
    const button = buttonOf(table.current, openSlot);
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return () => void (document.activeElement === document.body && button?.focus());
  }, [openSlot]);

  function onKeyDown(event: KeyboardEvent): void {
    const next = tabStop && slotAfter(event.key, tabStop, rows);
    if (!next) return;
    event.preventDefault();
    buttonOf(table.current, next)?.focus();
  }

  function mark(id: string, country: string): ReactNode {
    const cell = byId.get(id);
    if (!cell) return <span key={id} />;
    const { state, light, confidential, mixed } = cell;
    const isStacked = cellLooks[state][0] === "done";
    const name = [
      `${country} ${id.slice(4).replace("-", " ")}`,
      cellLooks[state][1],
      light && "GLD-Light",
      mixed ? "Official Use and Confidential" : confidential ? "Confidential" : isStacked && "Official Use",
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
