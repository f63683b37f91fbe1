import type { ReactNode } from "react";
import { formatNumber } from "@/lib/base/format";
import type { Profile } from "@/lib/core/surveys/profile";
import { formatIndicator, type Indicator } from "@/lib/features/quality/findings";
import type { Comparison } from "@/lib/features/review/compare-versions";

const rate = (indicator: Indicator) => (profile: Profile) => formatIndicator(indicator, profile.indicators[indicator]);

const FIGURES: [string, (profile: Profile) => string][] = [
  ["People", (profile) => formatNumber(profile.rows)],
  ["Variables", (profile) => formatNumber(profile.variables.length)],
  ["Participation", rate("participation")],
  ["Unemployment", rate("unemployment")],
  ["Employment", rate("employment")],
  ["Median hourly wage", rate("medianHourlyWage")],
];

type Props = { profile: Profile; comparison: Comparison | null };

/** The few figures that tell at a glance whether a file is what it should be. */
export const Headline = ({ profile, comparison }: Props): ReactNode => (
  <dl className="flex flex-wrap gap-x-8 gap-y-2 tabular-nums">
    {FIGURES.map(([title, figureOf]) => (
      <div key={title}>
        <dt className="text-xs text-muted">{title}</dt>
        <dd>
          <span className="font-semibold">{figureOf(profile)}</span>
          {comparison && figureOf(comparison.before) !== figureOf(profile) && (
            <span className="block text-xs text-muted">
              {comparison.isEarlier ? "was" : `${comparison.why}:`} {figureOf(comparison.before)}
            </span>
          )}
        </dd>
      </div>
    ))}
  </dl>
);
