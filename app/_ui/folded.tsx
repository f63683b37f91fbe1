import type { ReactNode } from "react";

export const SHOWN_AT_ONCE = 3;

/** A few are shown outright; more fold away under their summary. */
export function Folded({ summary, lines, open }: { summary: string; lines: string[]; open?: boolean }): ReactNode {
  const list = (
    <ul className="wrap-anywhere">
      {lines.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  );
  if (lines.length <= SHOWN_AT_ONCE) return lines.length > 0 && list;
  return (
    <details open={open}>
      <summary className="min-h-6">{summary}</summary>
      <div tabIndex={0} role="group" aria-label={summary} className="max-h-48 overflow-y-auto pl-4 text-ink">
        {list}
      </div>
    </details>
  );
}
