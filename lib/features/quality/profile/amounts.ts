import { countLeading } from "@/lib/base/collections";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { Percentile, VariableProfile } from "@/lib/core/surveys/profile";
import { cellOf, ROUND_NUMBERS, type AmountTotals, type Totals } from "./amount-totals";

export type Figures = Pick<VariableProfile, "min" | "max" | "mean" | "percentiles">;

export const NO_FIGURES: Figures = { min: null, max: null, mean: null, percentiles: null };

const PERCENTS = [1, 5, 10, 25, 50, 75, 90, 95, 99];

const meanOf = ({ sum, rows }: Totals): number | null => (Number.isFinite(sum) ? sum / rows : null);

/** For a variable whose every value is listed, so that these tell nothing more. */
export function exactFigures(amounts: AmountTotals): Figures {
  const totals = amounts.totals();
  return { min: totals.lowest.value, max: totals.highest.value, mean: meanOf(totals), percentiles: null };
}

/** Those that are based on enough people. */
export function safeFigures(amounts: AmountTotals, isEnough: IsEnough): Figures {
  const totals = amounts.totals();
  const { lowest, highest } = totals;
  if (!isEnough(totals.rows)) return NO_FIGURES;
  const rowsByCell = amounts.rowsByCell();
  const percentiles = percentilesOf(rowsByCell, totals.rows, isEnough);

  // The mean reveals the sum of whatever the values that are shown do not account for.
  const shown = new Map(percentiles.map(({ value }) => [value, rowsByCell.get(cellOf(value)) ?? 0]));
  for (const { value, rows } of [lowest, highest]) if (isEnough(rows)) shown.set(value, rows);
  const rest = [...shown.values()].reduce((left, rows) => (isEnough(rows) ? left - rows : left), totals.rows);
  const isDominated = [lowest, highest].some(
    ({ value, rows }) => !isEnough(rows) && 2 * Math.abs(value) * rows > totals.sumOfSizes,
  );
  return {
    min: isEnough(lowest.rows) ? lowest.value : null,
    max: isEnough(highest.rows) ? highest.value : null,
    mean: (rest === 0 || isEnough(rest)) && !isDominated ? meanOf(totals) : null,
    percentiles: percentiles.length > 0 ? percentiles : null,
  };
}

/** Each is rounded down, or else up, to a number that has enough people at or below it, and at or above it. */
function percentilesOf(rowsByCell: ReadonlyMap<number, number>, all: number, isEnough: IsEnough): Percentile[] {
  const cells = Int32Array.from(rowsByCell.keys()).sort();
  const totals = new Float64Array(cells.length + 1);
  for (let i = 0; i < cells.length; i++) totals[i + 1] = totals[i]! + rowsByCell.get(cells[i]!)!;
  const rowsUpTo = (last: number): number => totals[countLeading(cells, (cell) => cell <= last)]!;
  const isInside = (cell: number): boolean => isEnough(rowsUpTo(cell)) && isEnough(all - rowsUpTo(cell - 1));

  return PERCENTS.flatMap((percent) => {
    const cell = cells[countLeading(totals, (rows) => 100 * rows < percent * all) - 1]!;
    const round = (cell % 2 === 0 ? [cell] : [cell - 1, cell + 1]).find(isInside);
    const isOnScale = cell >= 0 && cell <= 2 * (ROUND_NUMBERS.length - 1);
    return round !== undefined && isOnScale ? { percent, value: ROUND_NUMBERS[round / 2]! } : [];
  });
}
