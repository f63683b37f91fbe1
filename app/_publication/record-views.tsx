import type { ReactNode } from "react";
import { Note } from "@/app/_ui/layout";
import { DownloadLink, Link } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { DiffLine } from "@/app/_ui/text";
import type { Difference } from "@/lib/features/publishing/publication-detail";

/** Keys are greyed so that the values can be read, and long lines wrap under their own indent. */
export const JsonView = ({ id, record }: { id: number; record: string }): ReactNode => (
  <>
    <div className="flex items-center justify-between gap-4">
      <Note>The exact text that the catalog receives.</Note>
      <DownloadLink href={`/publications/${id}/record`}>Download JSON</DownloadLink>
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
    return <Note>GLD Curator has sent no earlier version to the catalog, so there is nothing to compare it with.</Note>;
  const rows = difference.changes.map(({ path, before, after }) => [
    <span key="path" className="font-mono text-xs">
      {path.split(/(?=\.)/).map((part, index) => (
        <span key={index} className="inline-block">
          {part}
        </span>
      ))}
    </span>,
    <>
      {before !== null && <DiffLine sign="−">{before}</DiffLine>}
      {after !== null && <DiffLine sign="+">{after}</DiffLine>}
    </>,
  ]);
  return (
    <>
      <Note>
        Compared with the last{" "}
        <Link href={`/publications/${difference.id}`} className="link">
          publication of {difference.name}
        </Link>
        . {rows.length === 0 && "Nothing differs."}
      </Note>
      {rows.length > 0 && (
        <PlainTable
          label="Differences"
          columns={[{ title: "Field", className: "w-1/3" }, "Before and now"]}
          rows={rows}
        />
      )}
    </>
  );
}
