"use client";

import { useEffect, useRef, useState, type ReactNode } from "react";
import { Section } from "@/app/_ui/layout";
import { VersionLink } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { Tag } from "@/app/_ui/status";
import type { BenchmarkLine } from "@/lib/features/benchmarks/benchmarks";
import { figureFormats, type Unit } from "@/lib/features/quality/figure-formats";
import type { Point, Round } from "./draw-series";

type Props = {
  title: string;
  unit: Unit;
  surveys: Round[];
  values: (number | null)[];
  jumps: boolean[];
  benchmark: BenchmarkLine | null;
};

export function SeriesChart({ title, unit, surveys, values, jumps, benchmark }: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [showsTable, setShowsTable] = useState(false);
  const format = figureFormats[unit];
  const benchmarkAt = (time: number): string => {
    const point = benchmark?.points.find((one) => one.time === Math.floor(time));
    return point ? format(point.value) : "";
  };
  const hasValues = values.some((value) => value !== null);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const points = surveys.flatMap((survey, index): Point[] =>
      typeof values[index] === "number" ? [{ ...survey, value: values[index], isJump: jumps[index] ?? false }] : [],
    );
    // The charting library is large, and only this tab needs it.
    const draw = (): void =>
      void import("./draw-series").then(({ drawSeries }) =>
        element.replaceChildren(drawSeries(points, benchmark, unit, element.clientWidth)),
      );
    const observer = new ResizeObserver(draw);
    observer.observe(element);
    return () => observer.disconnect();
  }, [surveys, values, jumps, benchmark, unit]);

  return (
    <Section title={title} aside={hasValues && benchmark?.name}>
      {hasValues ? (
        <div ref={frame} role="img" aria-label={`${title} over the years. Its table follows.`} className="h-48" />
      ) : (
        <p className="grid h-48 place-items-center rounded-md bg-wash text-sm text-muted">
          No survey of this country has the variables for it.
        </p>
      )}
      <details className="text-sm" onToggle={(event) => setShowsTable(event.currentTarget.open)}>
        <summary className="min-h-6 text-muted">Table</summary>
        {showsTable && (
          <PlainTable
            label={title}
            columns={[
              "Period",
              "Version",
              { title: "Value", number: true },
              ...(benchmark ? [{ title: "Benchmark", number: true }] : []),
            ]}
            rows={surveys.map(({ period, time, name, role, breaks }, index) => [
              period,
              <>
                <VersionLink name={name} /> {role === "this" && <Tag>This version</Tag>}{" "}
                {jumps[index] && <Tag>Jump</Tag>}
                {breaks.map(({ words }) => (
                  <span key={words} className="block text-xs text-muted wrap-anywhere">
                    Break: {words}
                  </span>
                ))}
              </>,
              typeof values[index] === "number" ? format(values[index]) : "not available",
              ...(benchmark ? [benchmarkAt(time)] : []),
            ])}
          />
        )}
      </details>
    </Section>
  );
}
