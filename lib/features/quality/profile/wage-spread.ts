import type { IsEnough } from "@/lib/core/surveys/enough-people";
import { WAGE_PERCENTS } from "@/lib/core/surveys/figure-names";
import type { WageSpread } from "@/lib/core/surveys/profile";
import type { Ranking } from "./ranking";
import { strataOf, sumOf } from "./strata";
import { isNobodyOrEnough } from "./wage-figures";

/** The percentiles of some wages, and their winsorized mean. `adults` is the sample size of the adults' median. */
export function wageSpread(ranking: Ranking, adults: number, isEnough: IsEnough): WageSpread | null {
  if (!isEnough(ranking.size)) return null;
  const percentiles = WAGE_PERCENTS.flatMap((percent) => {
    const value = ranking.percentile(percent, isEnough);
    return value === null ? [] : { percent, value };
  });

  const [low, high] = ranking.bounds();
  const countingAs = (wage: number): Ranking =>
    ranking.between(wage === low ? 0 : wage, wage === high ? Infinity : wage);
  const total = (values: Float64Array): number => sumOf(values, strataOf.everybody);
  const [all, top] = [ranking.tally(low, high), countingAs(high).tally(low, high)];
  const shown = new Set(percentiles.map(({ value }) => value).filter((value) => value >= low && value <= high));
  const otherRows = [...shown].reduce((rows, wage) => rows - countingAs(wage).size, ranking.size);
  // As for the trimmed mean. Its further digits, beside that mean, would give away the two bounds.
  const isSafe =
    isNobodyOrEnough(otherRows, isEnough) && (isEnough(total(top.rows)) || 2 * total(top.sums) <= total(all.sums));
  const mean = total(all.sums) / total(all.weights);
  return {
    percentiles,
    mean: isSafe && mean > 0 && mean < Infinity ? Number(mean.toPrecision(3)) : null,
    sampleSize: isNobodyOrEnough(adults - ranking.size, isEnough) ? ranking.size : null,
  };
}
