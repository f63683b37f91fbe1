import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { FigureCell } from "@/lib/features/quality/figure-table";

// The small lines below a figure.

export function LeftOut({ cell: { leftOut, leavesOutMany } }: { cell: FigureCell }): ReactNode {
  if (!leavesOutMany) return leftOut && <span className="block text-xs text-muted">{leftOut}</span>;
  return (
    <span className="block text-xs whitespace-nowrap text-attention">
      <CircleAlert size={12} role="img" aria-label="Many:" className="mr-1 inline align-[-2px]" />
      {leftOut}
    </span>
  );
}

type EarlierProps = { cell: FigureCell; before: FigureCell | undefined; word: string };

export const Earlier = ({ cell, before, word }: EarlierProps): ReactNode =>
  before &&
  before.text !== cell.text && (
    <span className="block text-xs text-muted">
      {word} {before.text ?? "not available"}
    </span>
  );
