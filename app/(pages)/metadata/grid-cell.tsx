import clsx from "clsx";
import { CircleAlert, CircleX, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { Grid } from "./use-grid";
import { describeColumn, type Cell } from "./working-sheet";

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

export function GridCell({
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
        "relative h-8 scroll-mt-11 scroll-ml-48 border-r border-b px-2 outline-none",
        mark?.tint,
        isActive
          ? "inset-ring-2 inset-ring-edge focus:inset-ring-ink"
          : isSelected && "bg-linear-to-b from-ink/8 to-ink/8",
      )}
    >
      <span className="flex items-center gap-1">
        <span className="my-1 line-clamp-2 min-w-0 grow leading-4 wrap-anywhere">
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
