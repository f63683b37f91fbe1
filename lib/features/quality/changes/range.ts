import { formatFigure } from "@/lib/base/format";
import type { Percentile } from "@/lib/core/surveys/profile";

type Figures = { min: number | null; max: number | null; percentiles?: readonly Percentile[] | null };

/** "0 to 9,000 (percentile 99)". An end is the extreme if that may be shown, or else the percentile nearest to it. */
export function rangeOf({ min, max, percentiles }: Figures, format = formatFigure): string | null {
  const end = (extreme: number | null, nearest: Percentile | undefined): string | undefined =>
    extreme === null ? nearest && `${format(nearest.value)} (percentile ${nearest.percent})` : format(extreme);
  const [low, high] = [end(min, percentiles?.[0]), end(max, percentiles?.at(-1))];
  if (low === undefined || high === undefined) return null;
  return low === high ? low : `${low} to ${high}`;
}

export const medianOf = ({ percentiles }: Figures): number | null =>
  percentiles?.find(({ percent }) => percent === 50)?.value ?? null;
