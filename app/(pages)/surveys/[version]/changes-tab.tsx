import type { ReactNode } from "react";
import { ChangeNote, ChangeTable, ComparedWith, HowCompared } from "@/app/_review/changes";
import { NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { TextFilter } from "@/app/_ui/filters";
import { Note, Section } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { Callout } from "@/app/_ui/status";
import { counted, formatNumber } from "@/lib/base/format";
import type { Change } from "@/lib/features/quality/changes/change";
import { SMALL_CELLS } from "@/lib/features/quality/changes/row-changes";
import { comparableVersions, compareProgramsOf, compareVersion } from "@/lib/features/review/compare-versions";
import { ProgramChanges } from "./program-changes";

const SHORT_TABLE = 12;

export async function ChangesTab({
  db,
  review,
  actor,
  against,
}: ReviewProps & { against: string }): Promise<ReactNode> {
  if (!review.profile) return <NoProfile review={review} actor={actor} />;
  const [comparison, suggestions] = await Promise.all([
    compareVersion(db, review, against),
    comparableVersions(db, review),
  ]);
  // One edit moves many figures, so they come after the variables.
  const figures = comparison?.changes.filter(({ kind }) => kind === "indicator") ?? [];
  const inData = comparison?.changes.filter(({ kind }) => kind !== "indicator") ?? [];

  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        <TextFilter
          first
          name="against"
          label="Compare with another version"
          width="w-96 font-mono placeholder:font-sans"
          suggestions={suggestions}
        />
        {comparison && <ComparedWith comparison={comparison} />}
      </div>
      {!comparison && against && (
        <Callout tone="attention">
          There is no profiled version named {against}. Choose one from the list, or paste a full name.
        </Callout>
      )}
      {!comparison && !against && (
        <Note>There is no earlier version or survey. Name any other version to compare it with.</Note>
      )}
      <div className="grid gap-x-10 gap-y-6 xl:grid-cols-[2fr_1fr]">
        {comparison && (
          <Section title="Changes, largest first">
            <HowCompared comparison={comparison} />
            {(inData.length > 0 || figures.length === 0) && <ChangeTable comparison={comparison} changes={inData} />}
            <Names names={comparison.unchanged} are="unchanged" />
            <Names names={comparison.retyped} are="stored in another type, with the same values" />
            <Names names={comparison.undecided} are="in which no change was found, though there may be one" />
          </Section>
        )}
        <Section title="What its authors say">
          <ChangeNote review={review} />
        </Section>
      </div>
      {comparison && <FromToTables changes={comparison.changes} />}
      {comparison && figures.length > 0 && (
        <Section title="Figures that changed">
          <ChangeTable comparison={comparison} changes={figures} label="Figures that changed" />
        </Section>
      )}
      {comparison && (
        <Section title="The programs">
          <ProgramChanges
            programs={await compareProgramsOf(db, comparison.pair)}
            titles={{
              before: `${comparison.isEarlier ? "Before" : "The other"}: ${comparison.against}`,
              after: "This version",
            }}
          />
        </Section>
      )}
    </>
  );
}

const Names = ({ names, are }: { names: string[]; are: string }): ReactNode =>
  names.length > 0 && (
    <details className="text-sm">
      <summary className="min-h-6">{`${counted(names.length, "variable")} ${are}`}</summary>
      <p className="font-mono text-muted">{names.join(", ")}</p>
    </details>
  );

function FromToTables({ changes }: { changes: Change[] }): ReactNode {
  const tables = changes.flatMap(({ subject, moves }) => (moves ? { subject, moves } : []));
  if (tables.length === 0) return null;
  return (
    <Section title="From which code to which">
      <Note>{SMALL_CELLS}</Note>
      <div className="grid items-start gap-x-10 gap-y-4 lg:grid-cols-2 2xl:grid-cols-3">
        {tables.map(({ subject, moves }) => (
          <details key={subject} open={moves.length <= SHORT_TABLE} className="min-w-0 text-sm wrap-anywhere">
            <summary className="min-h-6 font-mono font-semibold">{subject}</summary>
            <PlainTable
              label={`From which code to which, in ${subject}`}
              columns={["From", "To", { title: "Count", number: true }]}
              rows={moves.map(({ from, to, count }) => [from, to, formatNumber(count)])}
            />
          </details>
        ))}
      </div>
    </Section>
  );
}
