"use client";

import { useEffect, useRef, useState, type ReactNode } from "react";
import { Section } from "@/app/_ui/layout";
import { VersionLink } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { Tag } from "@/app/_ui/status";
import { formatFigure, formatShare } from "@/lib/base/format";
import type { SeriesPoint } from "@/lib/features/quality/series";
import type { Point } from "./draw-series";

type Props = { title: string; isShare: boolean; surveys: Omit<SeriesPoint, "indicators">[]; values: (number | null)[] };

export function SeriesChart({ title, isShare, surveys, values }: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [showsTable, setShowsTable] = useState(false);
  const format = isShare ? formatShare : formatFigure;
  const hasValues = values.some((value) => value !== null);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const points = surveys.flatMap((survey, index): Point[] =>
      typeof values[index] === "number" ? [{ ...survey, value: values[index] }] : [],
    );
    // The charting library is large, and only this tab needs it.
    const draw = (): void =>
      void import("./draw-series").then(({ drawSeries }) =>
        element.replaceChildren(drawSeries(points, isShare, element.clientWidth)),
      );
    const observer = new ResizeObserver(draw);
    observer.observe(element);
    return () => observer.disconnect();
  }, [surveys, values, isShare]);

  return (
    <Section title={title}>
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
            columns={["Period", "Version", { title: "Value", number: true }]}
            rows={surveys.map(({ period, name, role }, index) => [
              period,
              <>
                <VersionLink name={name} /> {role === "this" && <Tag>This version</Tag>}
              </>,
              typeof values[index] === "number" ? format(values[index]) : "not available",
            ])}
          />
        )}
      </details>
    </Section>
  );
}
