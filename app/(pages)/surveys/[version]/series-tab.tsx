import type { ReactNode } from "react";
import { NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { Note } from "@/app/_ui/layout";
import { indicatorTitles } from "@/lib/core/surveys/profile";
import { countrySeries } from "@/lib/features/quality/series";
import { SeriesChart } from "./series-chart";

const CHARTED = [
  "participation",
  "unemployment",
  "employment",
  "agriculture",
  "paidEmployees",
  "medianHourlyWage",
] as const;

export async function SeriesTab({ db, review, actor }: ReviewProps): Promise<ReactNode> {
  const { survey, version, profile, country } = review;
  if (!version.current || !profile) return <NoProfile review={review} actor={actor} />;
  const series = await countrySeries(db, survey.country, version.current.id);
  const surveys = series.map(({ name, period, time, survey, role }) => ({ name, period, time, survey, role }));

  return (
    <>
      <Note>
        {country}, by year. Each line follows a survey&apos;s stacked version, or its newest where none is stacked. The
        diamond is this version. Rates are weighted, over ages 15 and up; wages are in local currency and not deflated.
      </Note>
      <div className="grid gap-x-10 gap-y-6 md:grid-cols-2 2xl:grid-cols-3">
        {CHARTED.map((indicator) => (
          <SeriesChart
            key={indicator}
            title={indicatorTitles[indicator]}
            isShare={indicator !== "medianHourlyWage"}
            surveys={surveys}
            values={series.map((point) => point.indicators[indicator])}
          />
        ))}
      </div>
    </>
  );
}
