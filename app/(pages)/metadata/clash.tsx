import type { ReactNode } from "react";
import { Callout } from "@/app/_ui/status";
import { formatTime } from "@/lib/text/format";
import type { Cell } from "./working-sheet";

export const Shown = ({ value }: { value: string | undefined }): ReactNode =>
  value ? <span className="whitespace-pre-wrap wrap-anywhere">{value}</span> : <i className="text-muted">empty</i>;

/** Neither value is lost: one is chosen, and a saved one stays in the cell's history. */
export const Clash = ({
  cell: { value, saved },
  onResolve,
}: {
  cell: Cell;
  onResolve(keep: "mine" | "theirs"): void;
}): ReactNode => (
  <Callout tone="failed">
    <strong className="font-semibold">
      {saved ? `${saved.by} saved another value at ${formatTime(saved.at)}.` : "Someone removed this value meanwhile."}
    </strong>
    <span>
      Theirs: <Shown value={saved?.value} />
    </span>
    <span>
      Yours: <Shown value={value} />
    </span>
    <span className="flex gap-2 pt-1">
      <button type="button" className="button button-small" onClick={() => onResolve("mine")}>
        Keep mine
      </button>
      <button type="button" className="button button-small" onClick={() => onResolve("theirs")}>
        Take theirs
      </button>
    </span>
  </Callout>
);
