import type { ReactNode } from "react";
import { readCellHistory } from "@/app/_server/actions";
import { Section } from "@/app/_ui/layout";
import { Callout } from "@/app/_ui/status";
import { useAnswer } from "@/app/_ui/use-answer";
import { formatTime } from "@/lib/base/format";
import { Shown } from "./clash";
import type { Cell } from "./working-sheet";

export function CellHistory({
  cell: { row, column, saved, value },
  onRestore,
}: {
  cell: Cell;
  onRestore: ((value: string) => void) | null;
}): ReactNode {
  const history = useAnswer(JSON.stringify([row, column, saved]), () => readCellHistory(row, column));
  return (
    <Section title="History">
      {history?.ok === false && <Callout tone="failed">{history.message}</Callout>}
      <ol aria-label="History" className="flex flex-col gap-2 text-sm">
        {(history?.ok ? history.value : []).map((past) => (
          <li key={past.id} className="flex items-start justify-between gap-2 border-t pt-2">
            <span className="min-w-0">
              <Shown value={past.value} />
              <span className="block text-xs text-muted">{`${past.by}, ${formatTime(past.at)}`}</span>
            </span>
            {onRestore && past.value !== value && (
              <button className="button button-small" onClick={() => onRestore(past.value)}>
                Restore
              </button>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}
