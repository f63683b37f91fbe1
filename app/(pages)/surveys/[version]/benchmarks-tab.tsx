import type { ReactNode } from "react";
import { CheckTable, NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { Note, Section } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { benchmarkChart, benchmarkColumns, benchmarkRows } from "@/lib/features/benchmarks/chart";

export const NoBenchmarks = ({ why }: { why: string }): ReactNode => (
  <Note>
    {why} An admin can fetch or import them in{" "}
    <Link href="/settings?tab=benchmarks" className="link">
      Settings
    </Link>
    .
  </Note>
);

export function BenchmarksTab({ review, actor }: ReviewProps): ReactNode {
  if (!review.benchmarks) return <NoProfile review={review} actor={actor} />;
  const { comparisons, absence, credit } = review.benchmarks;
  if (absence) return <NoBenchmarks why={absence} />;
  const flagged = review.checks.filter(({ block, status }) => block === "Benchmarks" && status === "flagged");
  const unchecked = comparisons.filter(({ status }) => status === "not-checked").map(({ observed }) => observed);

  return (
    <>
      <Section title="The survey against each source">
        <Note>{credit}</Note>
        {/* The chart is made of numbers and our own words only. */}
        <div dangerouslySetInnerHTML={{ __html: benchmarkChart(comparisons) }} />
        {unchecked.length > 0 && <Note>Why some are not checked: {[...new Set(unchecked)].join(" ")}</Note>}
        <details className="text-sm">
          <summary className="min-h-6 text-muted">Table</summary>
          <PlainTable
            label="The survey against each source"
            columns={benchmarkColumns.map((title) => ({ title, number: title === "Survey" || title === "Value" }))}
            rows={benchmarkRows(comparisons)}
          />
        </details>
      </Section>
      {flagged.length > 0 && (
        <Section title="Far from the benchmarks" aside="These never stop an approval.">
          <CheckTable label="Far from the benchmarks" review={review} actor={actor} checks={flagged} />
        </Section>
      )}
    </>
  );
}
