import type { ReactNode } from "react";
import { NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { Note } from "@/app/_ui/layout";
import { indicatorTitles, unitOf } from "@/lib/core/surveys/profile";
import { creditFor, lineOf } from "@/lib/features/benchmarks/benchmarks";
import { breaksAt, jumpAt } from "@/lib/features/benchmarks/jumps";
import { loadBenchmarks } from "@/lib/features/benchmarks/stored";
import { comparedFigures, type Compared } from "@/lib/features/quality/checks/outside-checks";
import { countrySeries } from "@/lib/features/quality/series";
import { NoBenchmarks } from "./benchmarks-tab";
import { SeriesChart } from "./series-chart";

const CHARTED: Compared[] = [
  "participation",
  "unemployment",
  "employment",
  "agriculture",
  "paidEmployees",
  "medianHourlyWage",
  "population",
];

export async function SeriesTab({ db, review, actor }: ReviewProps): Promise<ReactNode> {
  const { survey, version, profile, country } = review;
  if (!version.current || !profile) return <NoProfile review={review} actor={actor} />;
  const series = await countrySeries(db, survey.country, version.current.id);
  const benchmarks = await loadBenchmarks(db, survey.country);
  const years = [Math.floor(series[0]?.time ?? 0), Math.ceil(series.at(-1)?.time ?? 0)] as const;
  const surveys = series.map((point) => {
    const { name, period, time, survey, role } = point;
    return { name, period, time, survey, role, breaks: breaksAt(series, point) };
  });

  const own = series.find(({ role }) => role === "this");
  const jumping = comparedFigures.filter((figure) => own && jumpAt(series, own, figure).length > 0);
  const charts = [...new Set([...CHARTED, ...jumping])].map((figure) => ({
    figure,
    line: benchmarks && lineOf(benchmarks, { country: survey.country, icls: profile.coverage.icls }, figure, years),
  }));
  const credit = creditFor(
    benchmarks,
    charts.flatMap(({ line }) => line?.publisher ?? []),
  );

  return (
    <>
      <Note>
        {country}, by year. Each grey line follows a survey&apos;s stacked version, or its newest where none is stacked.
        The diamond is this version. A red ring marks a jump, and an upright line a break in the definitions. Rates are
        weighted, over ages 15 and up; wages are in local currency and not deflated.
      </Note>
      {credit ? (
        <Note>The dashed blue line is the benchmark. {credit}</Note>
      ) : (
        <NoBenchmarks why={review.benchmarks?.absence ?? "There are no benchmarks of these figures."} />
      )}
      <div className="grid gap-x-10 gap-y-6 md:grid-cols-2 2xl:grid-cols-3">
        {charts.map(({ figure, line }) => (
          <SeriesChart
            key={figure}
            title={indicatorTitles[figure]}
            unit={unitOf(figure)}
            surveys={surveys}
            values={series.map((point) => point.indicators[figure])}
            jumps={series.map((point) => jumpAt(series, point, figure).length > 0)}
            benchmark={line}
          />
        ))}
      </div>
    </>
  );
}
