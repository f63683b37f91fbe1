import type { ReactNode } from "react";
import { CommandButton } from "@/app/_ui/command-button";
import { Note } from "@/app/_ui/layout";
import { VersionLink } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { Callout } from "@/app/_ui/status";
import type { VersionReview } from "@/lib/application/version-review";
import { changeTitles, type Change } from "@/lib/features/quality/changes/change";
import type { Comparison } from "@/lib/features/review/compare-versions";
import { AwaitComparison } from "./await-comparison";

type Props = { comparison: Comparison; changes: Change[]; label?: string };

export function ChangeTable({ comparison, changes, label = "Changes, largest first" }: Props): ReactNode {
  if (changes.length === 0)
    return <Note>{comparison.undecided.length > 0 ? "No change was found." : "No value or label differs."}</Note>;
  const rows = changes.map(({ kind, subject, before, after, detail }) => [
    <span key="kind" className="whitespace-nowrap text-muted">
      {changeTitles[kind]}
    </span>,
    <>
      <span className={kind === "rows" || kind === "indicator" ? undefined : "font-mono"}>{subject}</span>
      {detail && (
        <span className={kind === "values" || kind === "people" ? "block" : "block text-xs text-muted"}>{detail}</span>
      )}
    </>,
    ...(before === "" && after === ""
      ? []
      : [
          <span key="before" className="tabular-nums">
            {before}
          </span>,
          <span key="after" className="font-semibold tabular-nums">
            {after}
          </span>,
        ]),
  ]);
  return (
    <PlainTable
      label={label}
      columns={[
        "Change",
        ...["In", comparison.isEarlier ? "Before" : "The other", "This version"].map((title) => ({
          title,
          className: "min-w-20 wrap-anywhere",
        })),
      ]}
      rows={rows}
    />
  );
}

/** How the files were compared, and whether more is to come. */
export function HowCompared({ comparison: { method, reading, pair } }: { comparison: Comparison }): ReactNode {
  return (
    <>
      <Note>{method}</Note>
      {(reading?.state === "unasked" || reading?.state === "waiting") && (
        <AwaitComparison {...pair} isAsked={reading.state === "waiting"} />
      )}
      {reading?.state === "failed" && (
        <Callout tone="failed">
          <p>The files could not be compared value by value. {reading.problem}</p>
          <div>
            <CommandButton
              command="requestComparison"
              input={pair}
              label="Try again"
              done="The comparison has started."
            />
          </div>
        </Callout>
      )}
    </>
  );
}

export const ComparedWith = ({ comparison }: { comparison: Comparison }): ReactNode => (
  <Note>
    Compared with <VersionLink name={comparison.against} />, {comparison.why}.
  </Note>
);

/** What the authors say that they changed, to be read beside what did change. */
export function ChangeNote({ review }: { review: VersionReview }): ReactNode {
  const { changeNote, noteRepeats, version } = review;
  if (!changeNote)
    return (
      <Note>
        {version.row.programPath ? "The program has no change note." : "There is no program, and so no change note."}
      </Note>
    );
  return (
    <>
      <blockquote className="border-l-2 border-edge pl-3 wrap-anywhere">
        {changeNote}
        <footer className="text-xs text-muted">
          The program&apos;s change note{version.row.changeDate && `, ${version.row.changeDate}`}
        </footer>
      </blockquote>
      {noteRepeats && (
        <Callout tone="attention">
          This note only repeats that of {noteRepeats}, so it may not describe this version.
        </Callout>
      )}
    </>
  );
}
