import type { ReactNode } from "react";
import { Callout } from "@/app/_ui/status";
import { formatTime } from "@/lib/text/format";
import type { Cell } from "./working-sheet";

export const Shown = ({ value }: { value: string | undefined }): ReactNode =>
  value ? <span className="whitespace-pre-wrap wrap-anywhere">{value}</span> : <i className="text-muted">empty</i>;

type Resolve = (keep: "mine" | "theirs") => void;

export const ClashChoice = ({
  onResolve,
  ...labels
}: {
  mine: string;
  theirs: string;
  onResolve: Resolve;
}): ReactNode => (
  <span className="flex gap-2 pt-1">
    {(["mine", "theirs"] as const).map((keep) => (
      <button key={keep} type="button" className="button button-small" onClick={() => onResolve(keep)}>
        {labels[keep]}
      </button>
    ))}
  </span>
);

/** Neither value is lost: one is chosen, and a saved one stays in the cell's history. */
export const Clash = ({ cell: { value, saved }, onResolve }: { cell: Cell; onResolve: Resolve }): ReactNode => (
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
    <ClashChoice mine="Keep mine" theirs="Take theirs" onResolve={onResolve} />
  </Callout>
);
