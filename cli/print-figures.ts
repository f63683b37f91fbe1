import type { Figures } from "@/lib/core/surveys/profile";
import { figureColumns, figureNotes, figureTable, type FigureCell } from "@/lib/features/quality/figure-table";
import { print, printTable } from "./terminal";

export function printFigures(figures: Figures): void {
  const inWords = ({ text, leftOut }: FigureCell): string =>
    leftOut ? `${text} (${leftOut})` : (text ?? "not available");
  printTable(
    ["Indicator", ...figureColumns],
    figureTable(figures).map(({ title, cells }) => [title, ...cells.map(inWords)]),
  );
  print(`\n${figureNotes(figures).join("\n")}`);
}
