import { listed } from "@/lib/base/format";
import { indicatorTitles, unitOf, type CheckResult } from "@/lib/core/surveys/profile";
import { flagged, notChecked, passed, type Verdict } from "@/lib/features/quality/checks/check";
import {
  breakHeading,
  comparedFigures,
  isAboutWork,
  jumpHeading,
  variablesBehind,
  type Compared,
} from "@/lib/features/quality/checks/outside-checks";
import { recalled } from "@/lib/features/quality/checks/recall";
import { formatIndicator } from "@/lib/features/quality/findings";
import type { SeriesPoint } from "@/lib/features/quality/series";
import { measureOf } from "./verdicts";

const MAX_YEARS_APART = 5;
const DEFINITIONS = { icls: "icls_v", isco: "isco_version", isic: "isic_version", recall: "the recall" } as const;

/** The other rounds of the same survey, nearest first. A panel has none, since its figures pool several years. */
function roundsAround(series: readonly SeriesPoint[], point: SeriesPoint) {
  const rounds = series.filter((other) => other.survey === point.survey && !other.panel && !point.panel);
  // Where this version is an older or a newer one of its round, the round's own stands for it.
  const others = rounds.filter(
    (other) => other.role !== "this" || !rounds.some((twin) => twin !== other && twin.period === other.period),
  );
  return {
    earlier: others.filter(({ time }) => time < point.time).reverse(),
    later: others.filter(({ time }) => time > point.time),
  };
}

const spelling = (edition: string): string => edition.toLowerCase().replace(/[^a-z\d]/g, "");

function differences(before: SeriesPoint, after: SeriesPoint): { name: string; words: string }[] {
  return Object.entries(DEFINITIONS).flatMap(([key, name]) => {
    const [from, to] = [before, after].map((point) => point[key as keyof typeof DEFINITIONS]);
    return from && to && spelling(from) !== spelling(to) ? { name, words: `${name} goes from ${from} to ${to}` } : [];
  });
}

/** What is defined otherwise than in the round before. */
export function breaksAt(series: readonly SeriesPoint[], point: SeriesPoint): { name: string; words: string }[] {
  const [previous] = roundsAround(series, point).earlier;
  return previous ? differences(previous, point) : [];
}

function isFar(figure: Compared, a: number, b: number, yearsApart: number): boolean {
  const [low, high, years] = [Math.min(a, b), Math.max(a, b), Math.max(1, yearsApart)];
  if (unitOf(figure) === "people") return high > low * (1.12 + 0.03 * years);
  if (unitOf(figure) === "money") return high > low * 1.5 ** years;
  const beyondDrift = high - low - 0.01 * (years - 1);
  return beyondDrift > 0.05 || (beyondDrift > 0.025 && high > 1.5 * low);
}

/**
 * The two nearest rounds, earlier ones first. So a spike is flagged but not the years beside it, and a step is flagged
 * where it happens. A quarter is held against the same quarter where it can be, since work has seasons.
 */
function neighboursFor(series: readonly SeriesPoint[], point: SeriesPoint, figure: Compared): SeriesPoint[] {
  const { earlier, later } = roundsAround(series, point);
  const usable = [...earlier, ...later].filter(
    (other) =>
      other.indicators[figure] !== null &&
      Math.abs(other.time - point.time) <= MAX_YEARS_APART &&
      !(isAboutWork(figure) && differences(other, point).length > 0),
  );
  const inSeason = usable.filter(({ time }) => Number.isInteger(time - point.time));
  const chosen = (inSeason.length > 0 ? inSeason : usable).slice(0, 2);
  // One neighbour alone cannot tell which of the two is the odd one.
  return [...chosen, ...usable.filter((other) => !chosen.includes(other))].slice(0, 2);
}

/** The neighbours that a figure is far from, if it is far from all of them. */
export function jumpAt(series: readonly SeriesPoint[], point: SeriesPoint, figure: Compared): SeriesPoint[] {
  const value = point.indicators[figure];
  if (value === null) return [];
  const neighbours = neighboursFor(series, point, figure);
  const isFarFrom = (other: SeriesPoint): boolean =>
    isFar(figure, value, other.indicators[figure] ?? value, Math.abs(other.time - point.time));
  return neighbours.every(isFarFrom) ? neighbours.sort((a, b) => a.time - b.time) : [];
}

function jumpVerdict(series: readonly SeriesPoint[], own: SeriesPoint): Verdict {
  const compared = comparedFigures.filter((figure) => own.indicators[figure] !== null);
  if (!compared.some((figure) => neighboursFor(series, own, figure).length > 0))
    return notChecked(`This survey has no other round with the same figures within ${MAX_YEARS_APART} years.`);

  const jumps = compared.filter((figure) => jumpAt(series, own, figure).length > 0);
  if (jumps.length === 0) return passed("No figure is far from those of the nearest rounds with its definitions.");
  const sentences = jumps.map((figure) => {
    const show = ({ indicators }: SeriesPoint): string => formatIndicator(figure, indicators[figure]);
    const others = jumpAt(series, own, figure).map((other) => `${show(other)} in ${other.period}`);
    return `${indicatorTitles[figure]}: ${show(own)}, against ${listed(others)}.`;
  });
  const faults = [...new Set(jumps.flatMap((figure) => variablesBehind[figure]))].map((name) =>
    recalled(name, own.recall),
  );
  const measures = jumps.map((figure) => measureOf(figure, own.indicators[figure] ?? 0));
  return flagged(`${sentences.join(" ")} Check ${listed(faults)}.`, null, { faults, measures });
}

function breakVerdict(series: readonly SeriesPoint[], own: SeriesPoint): Verdict {
  const [previous] = roundsAround(series, own).earlier;
  if (!previous) return notChecked("This survey has no earlier round to compare with.");
  const found = differences(previous, own);
  if (found.length === 0) return passed(`No edition that both files give differs from ${previous.period}.`);
  const observed = `Since ${previous.period}, ${listed(found.map(({ words }) => words))}.`;
  return flagged(`${observed} Figures of work are not compared across this break.`, null, {
    faults: found.map(({ name }) => name),
  });
}

/** Of the point whose role is "this". A file that is checked alone has an empty series. */
export function seriesChecks(series: readonly SeriesPoint[]): CheckResult[] {
  const own = series.find(({ role }) => role === "this");
  const alone = notChecked("The survey's other rounds are not available here.");
  return [
    { id: jumpHeading.id, ...(own ? jumpVerdict(series, own) : alone) },
    { id: breakHeading.id, ...(own ? breakVerdict(series, own) : alone) },
  ];
}
