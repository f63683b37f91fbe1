import clsx from "clsx";
import { Fragment, type ReactNode } from "react";
import { Note } from "@/app/_ui/layout";
import { counted, formatNumber } from "@/lib/base/format";
import type { Line, LinePair } from "@/lib/features/quality/changes/program-changes";
import type { Programs } from "@/lib/features/review/compare-versions";

/** Of each table. A GLD program has about 2,000 lines. */
const MAX_LINES = 3_000;
const MAX_LINE_LENGTH = 2_000;

type Titles = { before: string; after: string };

/** The changed passages, and under them both programs in full. */
export function ProgramChanges({ programs, titles }: { programs: Programs; titles: Titles }): ReactNode {
  if ("problem" in programs) return <Note>{programs.problem}</Note>;
  const { lines, passages, added, removed, isRough, isCut } = programs;
  return (
    <>
      <Note>
        {passages.length === 0
          ? `No line differs${isCut ? " so far" : ""}.`
          : `${counted(removed, "line")} removed and ${formatNumber(added)} added, in ${counted(passages.length, "place")}.`}
        {isCut && " A program is longer than 1 MB, and only its start was compared."}
        {isRough && " The programs differ too much to be aligned line by line."}
      </Note>
      {passages.length > 0 && <SideBySide label="Changed lines of the programs" passages={passages} titles={titles} />}
      <details>
        <summary className="min-h-6 text-sm">Both programs in full</summary>
        <SideBySide label="Both programs in full" passages={[lines]} titles={titles} />
      </details>
    </>
  );
}

function SideBySide({ label, passages, titles }: { label: string; passages: LinePair[][]; titles: Titles }): ReactNode {
  const rows = passages.flatMap((pairs) => pairs.map((pair, i) => ({ ...pair, startsPassage: i === 0 })));
  return (
    <>
      <table aria-label={label} className="program">
        <colgroup>
          {["before", "after"].map((side) => (
            <Fragment key={side}>
              <col className="w-14" />
              <col />
            </Fragment>
          ))}
        </colgroup>
        <thead>
          <tr>
            {Object.entries(titles).map(([side, title]) => (
              <th key={side} scope="colgroup" colSpan={2}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MAX_LINES).map(({ before, after, isChanged, startsPassage }, i) => (
            <tr key={i} className={clsx(startsPassage && "border-t border-edge") || undefined}>
              {cells(before, isChanged && "del")}
              {cells(after, isChanged && "ins")}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MAX_LINES && (
        <Note>{counted(rows.length - MAX_LINES, "more line is", "more lines are")} not shown.</Note>
      )}
    </>
  );
}

function cells(line: Line | null, Mark: "del" | "ins" | false): ReactNode {
  const text = line && (line.text.length > MAX_LINE_LENGTH ? `${line.text.slice(0, MAX_LINE_LENGTH)}…` : line.text);
  return (
    <>
      <td>{line && `${line.number} ${Mark ? { del: "−", ins: "+" }[Mark] : " "}`}</td>
      <td>{line && Mark ? <Mark>{text}</Mark> : text}</td>
    </>
  );
}
