import { formatFigure, formatNumber, formatShare } from "@/lib/base/format";

// Apart from findings.ts, so that a chart in the browser does not load every check.

export const figureFormats = {
  people: (people: number): string => formatNumber(Math.round(people)),
  money: formatFigure,
  share: formatShare,
};

export type Unit = keyof typeof figureFormats;
