import type { ReactNode } from "react";
import { Callout } from "@/app/_ui/status";
import { formatTime } from "@/lib/base/format";
import type { Cell, Edits, WorkingSheet } from "./working-sheet";

export const Shown = ({ value }: { value: string | undefined }): ReactNode =>
  value ? <span className="whitespace-pre-wrap wrap-anywhere">{value}</span> : <i className="text-muted">empty</i>;

type Props = { sheet: WorkingSheet; onChange(edits: Edits): void };

/** Buttons, each with the edits that it leaves. */
export const Choice = ({
  options,
  onChange,
}: {
  options: Record<string, () => Edits>;
  onChange: Props["onChange"];
}): ReactNode => (
  <span className="flex flex-wrap gap-2 pt-1">
    {Object.entries(options).map(([label, edits]) => (
      <button key={label} type="button" className="button button-small" onClick={() => onChange(edits())}>
        {label}
      </button>
    ))}
  </span>
);

/** Two values for one cell. Neither is lost: one is chosen, and a saved one stays in the cell's history. */
export function Clash({ cell, sheet, onChange }: Props & { cell: Cell }): ReactNode {
  const { value, saved, imported } = cell;
  if (imported !== undefined)
    return (
      <Callout tone="failed">
        <strong className="font-semibold">The file differs from your unsaved edit.</strong>
        <span>
          Your edit: <Shown value={value} />
        </span>
        <span>
          The file: <Shown value={imported} />
        </span>
        <Choice
          options={{
            "Keep my edit": () => sheet.chosen([cell], "typed"),
            "Use the file's value": () => sheet.chosen([cell], "imported"),
          }}
          onChange={onChange}
        />
      </Callout>
    );
  return (
    <Callout tone="failed">
      <strong className="font-semibold">
        {saved
          ? `${saved.by} saved another value at ${formatTime(saved.at)}.`
          : "Someone removed this value meanwhile."}
      </strong>
      <span>
        Theirs: <Shown value={saved?.value} />
      </span>
      <span>
        Yours: <Shown value={value} />
      </span>
      <Choice
        options={{
          "Keep mine": () => sheet.resolved([cell], "mine"),
          "Take theirs": () => sheet.resolved([cell], "theirs"),
        }}
        onChange={onChange}
      />
    </Callout>
  );
}
