import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Note } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import type { Difference } from "@/lib/views/publication-detail";

/** Keys are greyed so that the values can be read, and long lines wrap under their own indent. */
export const JsonView = ({ id, record }: { id: number; record: string }): ReactNode => (
  <>
    <div className="flex items-center justify-between gap-4">
      <Note>The exact text that the catalog receives.</Note>
      <a download href={`/publications/${id}/record`} className="button font-normal">
        <Download size={14} aria-hidden /> Download JSON
      </a>
    </div>
    <pre
      data-testid="record"
      className="rounded-md border bg-wash p-3 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
    >
      {record
        .trimEnd()
        .split("\n")
        .map((line, index) => {
          const [, indent = "", key, rest] = /^( *)("[^"]*": )?(.*)$/s.exec(line) ?? [];
          return (
            <span
              key={index}
              className="block"
              style={{ paddingLeft: `${indent.length + 2}ch`, textIndent: `-${indent.length + 2}ch` }}
            >
              {indent}
              <span className="text-muted">{key}</span>
              {rest}
              {"\n"}
            </span>
          );
        })}
    </pre>
  </>
);

export function DifferenceView({ difference }: { difference: Difference | null }): ReactNode {
  if (!difference)
    return <Note>Nothing before it has reached the catalog from here, so there is nothing to compare it with.</Note>;
  const line = (sign: string, tint: string, value: string | null): ReactNode =>
    value !== null && (
      <span className={`my-0.5 block rounded-sm px-1.5 whitespace-pre-wrap wrap-anywhere ${tint}`}>
        {sign} {value}
      </span>
    );
  const rows = difference.changes.map(({ path, before, after }) => [
    <span key="path" className="block max-w-64 font-mono text-xs wrap-anywhere">
      {path}
    </span>,
    <>
      {line("−", "bg-failed-tint", before)}
      {line("+", "bg-done-tint", after)}
    </>,
  ]);
  return (
    <>
      <Note>
        Against the last{" "}
        <Link href={`/publications/${difference.id}`} className="link">
          publication of {difference.name}
        </Link>
        . {rows.length === 0 && "Nothing differs."}
      </Note>
      {rows.length > 0 && <PlainTable label="Differences" columns={["Field", "Before and now"]} rows={rows} />}
    </>
  );
}
