import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/app/_ui/link";
import { cellLooks } from "@/app/_ui/looks";
import { useAddress } from "@/app/_ui/use-address";
import { groupBy } from "@/lib/base/collections";
import type { SlotCell } from "@/lib/features/stacking/list-slots";
import { cellStates, type CellState } from "@/lib/features/stacking/slot-cell";

export const MARKS: Record<CellState, { glyph: string; className: string }> = {
  stacked: { glyph: "✓", className: "bg-done-tint text-done" },
  fallback: { glyph: "↓", className: "bg-done-tint text-done" },
  overridden: { glyph: "≠", className: "bg-done-tint text-done" },
  pending: { glyph: "→", className: "bg-attention-tint text-attention" },
  decision: { glyph: "!", className: "bg-attention text-white" },
  unapproved: { glyph: "○", className: "bg-chosen text-muted" },
  excluded: { glyph: "×", className: "bg-chosen text-muted" },
};
export const MARK = "grid h-6 min-w-6 place-items-center rounded-sm px-0.5 text-xs font-semibold whitespace-nowrap";

/** Only the states that occur. Choosing one filters the grid. */
export function SlotLegend({ cells, only }: { cells: SlotCell[]; only?: CellState }): ReactNode {
  const { hrefWith } = useAddress();
  const byState = groupBy(cells, (cell) => cell.state);
  return (
    <nav aria-label="Legend and filter" className="flex shrink-0 flex-wrap items-center gap-x-1 px-5 py-2 text-sm">
      {cellStates
        .filter((state) => byState.has(state) || state === only)
        .map((state) => (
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
      <span className="p-1 text-muted">C is Confidential, L is GLD-Light, and an empty cell has no survey.</span>
    </nav>
  );
}
