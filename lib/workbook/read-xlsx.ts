import readXlsxFile from "read-excel-file/universal";
import { CuratorError } from "@/lib/errors/curator-error";
import { formatNumber } from "@/lib/text/format";
import { MAX_SHEET_ROWS, MAX_SPANNED_CELLS, tooLarge } from "./limits";
import { columnLetters, dateText, type Cell, type Fault, type Sheet } from "./sheet";
import { bookOf, respellEpoch } from "./xlsx-book";
import { layoutOf, type Layout } from "./xlsx-layout";
import { repack, unpack, type Parts } from "./xlsx-parts";

const EMPTY_SHEET = Buffer.from("<worksheet><sheetData/></worksheet>");
const MERGED_ACROSS: Fault = {
  problem: "It is merged with the cell to its left, so the text could belong to either column.",
  nextStep: "Unmerge the cells.",
};

/** The visible sheets as a person sees them: results for formulas, and plain text for rich text and links. */
export async function readXlsx(fileName: string, bytes: Buffer): Promise<Sheet[]> {
  try {
    const parts = await unpack(fileName, bytes);
    const book = bookOf(fileName, parts);
    respellEpoch(parts);
    const sheets = book.sheets.map(({ name, path, visible }) => {
      // A hidden sheet is often an old copy. Emptied, it can neither be imported nor stop the import.
      if (!visible) parts.set(path, EMPTY_SHEET);
      const layout = layoutOf(parts, path, book.isCalculated);
      dropEmptyTail(parts, path, layout);
      return { name, layout };
    });
    refuseHugeRanges(fileName, sheets);
    const values = new Map((await readXlsxFile(await repack(parts))).map(({ sheet, data }) => [sheet, data]));
    return sheets.map(({ name, layout }) => ({ name, rows: cellsOf(values.get(name) ?? [], layout) }));
  } catch (cause) {
    if (cause instanceof CuratorError) throw cause;
    throw new CuratorError("WORKBOOK_UNREADABLE", {
      message: `${fileName} is damaged, or is not an .xlsx workbook.`,
      nextStep: "Open it in Excel and save it as Excel Workbook (.xlsx).",
      cause,
    });
  }
}

/** The reader slows with the square of the rows it is given, filled or not. */
function dropEmptyTail(parts: Parts, path: string, { height, emptyTail }: Layout): void {
  const xml = String(parts.get(path));
  parts.set(path, height === 0 ? EMPTY_SHEET : Buffer.from(xml.slice(0, emptyTail.from) + xml.slice(emptyTail.to)));
}

function refuseHugeRanges(fileName: string, sheets: { name: string; layout: Layout }[]): void {
  let spanned = 0;
  for (const { name, layout } of sheets) {
    const { height, width, merges } = layout;
    spanned += height * width;
    for (const { first, last } of merges) spanned += Math.max(0, Math.min(last.row, height) - first.row);
    if (height <= MAX_SHEET_ROWS && spanned <= MAX_SPANNED_CELLS) continue;
    throw tooLarge(
      `${fileName}, sheet "${name}" has values as far as row ${formatNumber(height)} and column ${columnLetters(width - 1)}. ` +
        `The most is ${formatNumber(MAX_SHEET_ROWS)} rows a sheet, and ${formatNumber(MAX_SPANNED_CELLS)} cells in all.`,
    );
  }
}

function cellsOf(values: unknown[][], { height, width, corrections, merges }: Layout): Cell[][] {
  const rows = Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column): Cell => textOf(values[row]?.[column])),
  );
  for (const { row, column, holds } of corrections) rows[row]?.splice(column, 1, holds);

  for (const { first, last } of merges) {
    const shown = rows[first.row]?.[first.column];
    if (!shown) continue;
    // Merged downwards, a cell holds for each of its rows.
    for (const row of rows.slice(first.row, last.row + 1)) {
      row[first.column] = shown;
      if (last.column > first.column) row[first.column + 1] = MERGED_ACROSS;
    }
  }
  return rows;
}

function textOf(value: unknown): string {
  // Excel keeps a time as a fraction of a day, which is seldom a whole number of milliseconds.
  if (value instanceof Date) return dateText(new Date(Math.round(value.getTime() / 1000) * 1000).toISOString());
  // Excel shows 15 digits: 0.3 for 0.1 + 0.2.
  if (typeof value === "number") return String(Number(value.toPrecision(15)));
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return typeof value === "string" ? value : "";
}
