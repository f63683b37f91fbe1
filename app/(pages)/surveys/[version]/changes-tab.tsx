import type { ReactNode } from "react";
import { ChangeNote, ChangeTable, ComparedWith } from "@/app/_review/changes";
import { NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { TextFilter } from "@/app/_ui/filters";
import { Note, Section } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { Callout } from "@/app/_ui/status";
import { counted } from "@/lib/base/format";
import { describeIndicators, formatIndicator } from "@/lib/features/quality/findings";
import { comparableVersions, compareVersion } from "@/lib/features/review/compare-versions";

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
  const indicators = describeIndicators(review.profile.indicators);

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
      <div className="grid gap-x-10 gap-y-6 xl:grid-cols-[3fr_2fr]">
        {comparison && (
          <Section title="Changes, largest first">
            <ChangeTable comparison={comparison} />
            {comparison.unchanged.length > 0 && (
              <details className="text-sm">
                <summary className="min-h-6">{counted(comparison.unchanged.length, "variable")} unchanged</summary>
                <p className="font-mono text-muted">{comparison.unchanged.join(", ")}</p>
              </details>
            )}
          </Section>
        )}
        <div className="flex min-w-0 flex-col gap-6">
          <Section title="What its authors say">
            <ChangeNote review={review} />
          </Section>
          <Section title="Headline figures, weighted">
            <PlainTable
              label="Headline figures"
              columns={[
                "Figure",
                ...(comparison ? [{ title: "Before", number: true }] : []),
                { title: "This version", number: true },
              ]}
              rows={indicators.map(({ id, title, text }) => [
                title,
                ...(comparison ? [formatIndicator(id, comparison.before.indicators[id])] : []),
                text,
              ])}
            />
          </Section>
        </div>
      </div>
    </>
  );
}
