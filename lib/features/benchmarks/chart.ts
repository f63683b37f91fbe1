import type { Origin } from "@/lib/core/benchmark-series";
import { formatIndicator } from "@/lib/features/quality/findings";
import type { FigureComparison } from "./verdicts";

// The survey against each source, for pages and reports alike. No text in it comes from a file.

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [920, 220, 640, 56, 28];
/** The axis reaches this far on each side of the benchmark. What lies beyond is drawn at its end. */
const REACH = 0.5;
const [INK, MUTED, LINE, BAND, FLAGGED, SOURCE] = ["#1c1c1f", "#5c5c66", "#e3e3e8", "#e5f5ea", "#b3231b", "#1b57b8"];

const DIAMOND = "M0-7 6 0 0 7-6 0Z";
const CIRCLE = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
const SQUARE = "M-4-4h8v8h-8Z";
const shapes: Record<Origin, string> = { national: CIRCLE, icls19: CIRCLE, modelled: SQUARE, population: SQUARE };

const xOf = (difference: number): number =>
  Math.round(LEFT + ((Math.max(-REACH, Math.min(REACH, difference)) + REACH) / (2 * REACH)) * (RIGHT - LEFT));

const text = (x: number, y: number, words: string, fill = MUTED, anchor = "start"): string =>
  `<text x="${x}" y="${y + 4}" fill="${fill}" text-anchor="${anchor}">${words}</text>`;

const mark = (shape: string, x: number, y: number, stroke: string, fill: string, title = ""): string =>
  `<path d="${shape}" transform="translate(${x} ${y})" stroke="${stroke}" fill="${fill}">${title && `<title>${title}</title>`}</path>`;

const band = (from: number, to: number, y: number): string =>
  `<rect x="${from}" y="${y - 9}" width="${to - from}" height="18" fill="${BAND}"/>`;

const words = { passed: "Passed", flagged: "Flagged", "not-checked": "Not checked" };

function drawRow({ figure, title, status, value, sources, benchmark }: FigureComparison, y: number): string {
  const centre = benchmark?.mean ?? sources[0]?.value ?? 0;
  const place = (amount: number): number => xOf(amount === centre ? 0 : amount / centre - 1);
  const show = (amount: number): string => formatIndicator(figure, amount);
  const colour = status === "flagged" ? FLAGGED : status === "passed" ? INK : MUTED;
  const isBeyond = Math.abs(value - centre) > REACH * centre;
  const ownShape = !isBeyond ? DIAMOND : value > centre ? "M-5-7 7 0-5 7Z" : "M5-7-7 0 5 7Z";
  return [
    text(0, y, title, INK),
    benchmark ? band(place(benchmark.low), place(benchmark.high), y) : "",
    `<path d="M${LEFT} ${y}H${RIGHT}" stroke="${LINE}"/>`,
    mark(ownShape, place(value), y, colour, benchmark ? colour : "#fff", `This survey: ${show(value)}`),
    ...sources.map(({ name, origin, years, value: theirs, whyNot }) => {
      const fill = whyNot || !benchmark ? "none" : SOURCE;
      return mark(shapes[origin], place(theirs), y, SOURCE, fill, `${name}, ${years}: ${show(theirs)}`);
    }),
    text(745, y, show(value), colour, "end"),
    text(835, y, benchmark ? show(benchmark.mean) : "", MUTED, "end"),
    text(848, y, words[status], colour),
  ].join("");
}

const legend = [
  mark(DIAMOND, 8, 10, INK, INK) + text(20, 10, "This survey"),
  mark(CIRCLE, 118, 10, SOURCE, SOURCE) + text(128, 10, "National estimate"),
  mark(SQUARE, 260, 10, SOURCE, SOURCE) + text(270, 10, "Modelled or population estimate"),
  mark(SQUARE, 490, 10, SOURCE, "none") + text(500, 10, "Not counted"),
  band(596, 620, 10) + text(626, 10, "Where the survey passes"),
].join("");

/** One row for each figure, on an axis of the difference from its benchmark. */
export function benchmarkChart(comparisons: readonly FigureComparison[]): string {
  const height = TOP + ROW * comparisons.length;
  const axis = [-REACH, -REACH / 2, 0, REACH / 2, REACH].map((tick) => {
    const label = tick === 0 ? "Benchmark" : `${tick > 0 ? "+" : "−"}${Math.abs(100 * tick)}%`;
    return `<path d="M${xOf(tick)} ${TOP - 6}V${height}" stroke="${LINE}"/>${text(xOf(tick), 40, label, MUTED, "middle")}`;
  });
  return [
    `<svg viewBox="0 0 ${WIDTH} ${height}" style="width:100%;max-width:${WIDTH}px" font-size="12" role="img" aria-label="The survey against each source. Its table follows.">`,
    legend,
    ...axis,
    text(745, 40, "Survey", MUTED, "end") + text(835, 40, "Benchmark", MUTED, "end"),
    ...comparisons.map((comparison, index) => drawRow(comparison, TOP + ROW * (index + 0.5))),
    "</svg>",
  ].join("");
}

export const benchmarkColumns = ["Figure", "Result", "Survey", "Source", "Year", "Value", "Counted"];

/** The table behind the chart: a row for each source of each figure. */
export const benchmarkRows = (comparisons: readonly FigureComparison[]): string[][] =>
  comparisons.flatMap(({ figure, title, status, value, sources, benchmark }) =>
    sources.map(({ name, years, value: theirs, whyNot }) => [
      title,
      words[status],
      formatIndicator(figure, value),
      name,
      years,
      formatIndicator(figure, theirs),
      whyNot ? `No: ${whyNot}` : benchmark ? "Yes" : "No",
    ]),
  );
