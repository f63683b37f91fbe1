import { dot, gridY, line, plot, pointerX, ruleX, text, tip } from "@observablehq/plot";
import type { BenchmarkLine } from "@/lib/features/benchmarks/benchmarks";
import { figureFormats, type Unit } from "@/lib/features/quality/figure-formats";
import type { SeriesPoint } from "@/lib/features/quality/series";

export type Round = Pick<SeriesPoint, "name" | "period" | "time" | "survey" | "role"> & {
  breaks: { name: string; words: string }[];
};
export type Point = Round & { value: number; isJump: boolean };

const HEIGHT = 192;
/** Five points of a share. With a narrower axis, sampling noise would look like a break. */
const LEAST_SPAN = 0.05;

export function drawSeries(points: Point[], benchmark: BenchmarkLine | null, unit: Unit, width: number): Element {
  const [format, isShare] = [figureFormats[unit], unit === "share"];
  const behind = benchmark?.points ?? [];
  const broken = points.filter(({ breaks }) => breaks.length > 0);
  const own = points.filter((point) => point.role === "this");
  // This version joins the line only where nothing else stands for its survey, so that a revision shows as a gap.
  const backbone = points.filter(
    (point) =>
      point.role !== "this" ||
      !points.some((other) => other !== point && other.time === point.time && other.survey === point.survey),
  );

  const values = [...points, ...behind].map((point) => point.value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const padding = isShare ? Math.max(0, LEAST_SPAN - (high - low)) / 2 : 0;
  const [first, last] = [Math.floor(points[0]?.time ?? 0), Math.ceil(points.at(-1)?.time ?? 0)];
  const step = Math.ceil((last - first + 1) / 8);
  const at = { x: "time", y: "value" };

  const chart = plot({
    width,
    height: HEIGHT,
    marginLeft: 48,
    marginTop: 24,
    style: { fontFamily: "inherit", fontSize: "12px", color: "var(--color-muted)" },
    x: {
      label: null,
      inset: 24,
      domain: [first, last],
      tickFormat: "d",
      ticks: Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step),
    },
    y: {
      label: null,
      nice: true,
      ticks: 4,
      tickSize: 0,
      domain: [isShare ? Math.max(0, low - padding) : 0, high + padding],
      tickFormat: isShare ? "~%" : "~s",
    },
    marks: [
      gridY({ ticks: 4 }),
      line(behind, { ...at, stroke: "var(--color-running)", strokeDasharray: "4 3", strokeOpacity: 0.7 }),
      dot(behind, { ...at, r: 2, symbol: "square", fill: "var(--color-running)", fillOpacity: 0.7 }),
      ruleX(broken, { x: "time", dx: -12, stroke: "var(--color-attention)" }),
      text(broken, {
        x: "time",
        dx: -12,
        dy: -14,
        frameAnchor: "top",
        text: () => "Break",
        fill: "var(--color-attention)",
      }),
      dot(
        points.filter(({ isJump }) => isJump),
        { ...at, r: 9, stroke: "var(--color-failed)" },
      ),
      line(backbone, { ...at, z: "survey", stroke: "var(--color-edge)", strokeWidth: 1.5 }),
      dot(backbone, { ...at, r: 2.5, fill: "var(--color-muted)" }),
      dot(own, { ...at, r: 6, symbol: "diamond2", fill: "var(--color-ink)", stroke: "white" }),
      text(own, {
        ...at,
        dy: -15,
        text: (point: Point) => format(point.value),
        fill: "var(--color-ink)",
        stroke: "white",
        strokeWidth: 6,
        fontWeight: 600,
      }),
      tip(
        points,
        pointerX({
          ...at,
          lineWidth: 40,
          title: ({ period, value, isJump, name, breaks }: Point) =>
            [
              `${period}: ${format(value)}${isJump ? ", a jump" : ""}`,
              name,
              ...breaks.map(({ words }) => `Break: ${words}`),
            ].join("\n"),
        }),
      ),
    ],
  });
  chart.setAttribute("aria-hidden", "true");
  return chart;
}
