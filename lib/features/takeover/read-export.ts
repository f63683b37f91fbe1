import { hasErrorCode, refusal, type CuratorError } from "@/lib/base/errors";
import { formatNumber } from "@/lib/base/format";
import { stacks, type Stack } from "@/lib/core/surveys/stacks";
import { recogniser, type Table } from "@/lib/formats/workbook/find-tables";
import { MAX_HEADER_ROW, MAX_ROWS } from "@/lib/formats/workbook/limits";
import { readSheets } from "@/lib/formats/workbook/read-workbook";
import { columnLetters, rowName, type Cell, type Sheet } from "@/lib/formats/workbook/sheet";
import { MAX_RELEASE, STACK_NAME, type PredecessorRow, type Stamp } from "./predecessor-row";
import { readCells, type Cells } from "./read-cells";

// The predecessor writes a release's number to `stacked_*_published`, and looks for it in `stacked_*_published_version`.
const STAMPS = ["table_version", "published", "published_version", "published_table_version"] as const;
const COLUMNS = [
  ...(["filename", "table_name", "classification", "published", "stacking"] as const),
  ...stacks.flatMap((stack) => STAMPS.map((stamp) => `stacked_${stack}_${stamp}` as const)),
];
type Column = (typeof COLUMNS)[number];

const recognise = recogniser(COLUMNS);
const isFilled = (cell: Cell): boolean => typeof cell !== "string" || cell.trim() !== "";

const EXPORT_AGAIN = "Export the predecessor's _ingestion_metadata again, with its header.";
const tooLarge = (message: string): CuratorError =>
  refusal("EXPORT_TOO_LARGE", message, "Export it as CSV, without dta_path, do_path and version_label.");

/** An export of the predecessor's `_ingestion_metadata`, as .csv or .xlsx. Only `filename` is required. */
export async function readExport(fileName: string, bytes: Buffer): Promise<PredecessorRow[]> {
  const sheets = await readSheets(fileName, bytes, recognise).catch((error: unknown) => {
    throw hasErrorCode(error, "WORKBOOK_TOO_LARGE") ? tooLarge((error as CuratorError).message) : error;
  });
  const { sheet, headerRow } = findTable(fileName, sheets);
  const header = sheet.rows[headerRow] ?? [];
  const columnOf = columnsOf(header, `${fileName}, ${rowName(sheet, headerRow)}`);

  const rows = sheet.rows.flatMap((cells, index) => {
    const cellOf = (column: Column): Cell => cells[columnOf.get(column) ?? -1] ?? "";
    // The header comes again where Spark's part files were joined.
    if (index <= headerRow || !cells.some(isFilled) || recognise(cellOf("filename")) === "filename") return [];

    const where = `${fileName}, ${rowName(sheet, index)}`;
    if (cells.slice(header.length).some(isFilled)) {
      const message = `${where} has more cells than the header, so its values may be in the wrong columns.`;
      throw refusal("EXPORT_CELL", message, "Put quotation marks around text that contains the separator.");
    }
    const values = readCells(cellOf, (column: Column, { problem, nextStep }) =>
      refusal("EXPORT_CELL", `${where}, ${column}: ${problem} Nothing was saved.`, nextStep),
    );
    return [rowOf(values, index + 1)];
  });
  if (rows.length === 0) throw refusal("EXPORT_EMPTY", `${fileName} has no rows below its header.`, EXPORT_AGAIN);
  if (rows.length > MAX_ROWS)
    throw refusal("EXPORT_TOO_LARGE", `${fileName} has more than ${formatNumber(MAX_ROWS)} rows.`, EXPORT_AGAIN);
  return rows;
}

function findTable(fileName: string, sheets: Sheet[]): Table {
  const isHeader = (cells: Cell[]): boolean => cells.some((cell) => recognise(cell) === "filename");
  const [table, other] = sheets
    .map((sheet) => ({ sheet, headerRow: sheet.rows.slice(0, MAX_HEADER_ROW).findIndex(isHeader) }))
    .filter(({ headerRow }) => headerRow >= 0);
  if (!table) throw refusal("EXPORT_HEADER", `${fileName} has no column named "filename".`, EXPORT_AGAIN);
  if (!other) return table;
  throw refusal(
    "EXPORT_HEADER",
    `${fileName} has a column named "filename" in both "${table.sheet.name}" and "${other.sheet.name}".`,
    "Hide or delete the sheet that is not the export.",
  );
}

function columnsOf(header: Cell[], where: string): Map<Column, number> {
  const columnOf = new Map<Column, number>();
  for (const [index, heading] of header.entries()) {
    const column = COLUMNS.find((name) => name === recognise(heading));
    if (!column) continue;
    const twin = columnOf.get(column);
    if (twin !== undefined) {
      const message = `${where}: columns ${columnLetters(twin)} and ${columnLetters(index)} are both named ${column}.`;
      throw refusal("EXPORT_HEADER", message, "Delete one of the two.");
    }
    columnOf.set(column, index);
  }
  return columnOf;
}

function rowOf(cells: Cells<Column>, row: number): PredecessorRow {
  const table = cells.text("table_name");
  const published = cells.flag("published");
  // The predecessor looks for a stack's own row by its table.
  const name = folderNameIn(cells.text("filename") ?? "") || (table && STACK_NAME.test(table) ? table : null);
  if (!name)
    throw cells.refuse("filename", { problem: "It is empty.", nextStep: "Give the folder's name, or delete the row." });

  const named = STACK_NAME.exec(name)?.groups;
  function stampOf(stack: Stack): Stamp {
    const [written, sought] = [`stacked_${stack}_published`, `stacked_${stack}_published_version`] as const;
    const isItsRelease = named?.stack?.toLowerCase() === stack && published !== false;
    const numbers = [
      releaseNumber(cells, written, cells.wholeOrFlag(written)),
      releaseNumber(cells, sought, cells.whole(sought)),
      isItsRelease ? releaseNumber(cells, "filename", Number(named.number)) : null,
    ].filter((number) => number !== null);
    return {
      tableVersion: cells.whole(`stacked_${stack}_table_version`),
      releases: [...new Set(numbers)],
      releaseTableVersion: cells.whole(`stacked_${stack}_published_table_version`),
    };
  }
  const [classification, stacking] = [cells.text("classification"), cells.flag("stacking")];
  return { row, name, table, classification, published, stacking, all: stampOf("all"), ouo: stampOf("ouo") };
}

/** People also give the data file, with or without its path. */
function folderNameIn(filename: string): string {
  const name = filename.replace(/.*[/\\]/, "").replace(/\.dta$/i, "");
  return STACK_NAME.test(name) ? name : name.replace(/_ALL$/i, "");
}

/** The predecessor has 0 for "in none yet". */
function releaseNumber(cells: Cells<Column>, column: Column, number: number | null): number | null {
  if (!number) return null;
  if (number <= MAX_RELEASE) return number;
  const problem = `It names release ${number}, and at most ${MAX_RELEASE} can be taken over.`;
  throw cells.refuse(column, { problem, nextStep: "Give the number that follows V in the release's name." });
}
