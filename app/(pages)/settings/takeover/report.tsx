import type { ReactNode } from "react";
import { Note } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { Identifier } from "@/app/_ui/text";
import { formatNumber } from "@/lib/base/format";
import { describeTakeover } from "@/lib/features/takeover/describe-takeover";
import type { TakeoverReport } from "@/lib/features/takeover/report";

/** A longer list starts folded, unless it is the first, which is the most serious. */
const SHORT_LIST = 25;

export function Report({ report }: { report: TakeoverReport }): ReactNode {
  const { summary, sections } = describeTakeover(report);
  return (
    <>
      <ul aria-label="Summary" className="flex list-disc flex-col gap-1 pl-5 text-sm">
        {summary.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {sections.map(({ title, note, columns, rows }, index) => (
        <details key={title} open={index === 0 || rows.length <= SHORT_LIST}>
          <summary className=" py-1 font-semibold">
            {title} ({formatNumber(rows.length)})
          </summary>
          <Note>{note}</Note>
          <PlainTable
            label={title}
            columns={columns.map((heading, at) => ({ title: heading, className: at === 0 ? "w-1/3" : undefined }))}
            rows={rows.map(([name, ...cells]) => [<Identifier key="name">{name}</Identifier>, ...cells])}
          />
        </details>
      ))}
    </>
  );
}
