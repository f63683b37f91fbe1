import { CuratorError } from "@/lib/base/errors";
import { formatNumber } from "@/lib/base/format";
import { MAX_CHARACTERS, MAX_SHEET_ROWS, MAX_SPANNED_CELLS, tooLarge } from "./limits";
import { columnLetters, type Cell, type Fault, type Sheet } from "./sheet";
import { readBook, type Book, type Worksheet } from "./xlsx-book";
import { shownIn, type StoredCell } from "./xlsx-cell";
import { isShownText, openParts, type Parts } from "./xlsx-parts";

type Place = { row: number; column: number };
/** What the sheets have taken so far, since the limits are for all of them together. */
type Used = { cells: number; characters: number };

const MERGED_ACROSS: Fault = {
  problem: "It is merged with the cell to its left, so the text could belong to either column.",
  nextStep: "Unmerge the cells.",
};

/** The visible sheets as a person sees them: results for formulas, and plain text for rich text and links. */
export async function readXlsx(fileName: string, bytes: Buffer): Promise<Sheet[]> {
  try {
    const parts = await openParts(fileName, bytes);
    const book = await readBook(parts);
    const used = { cells: 0, characters: 0 };
    const sheets: Sheet[] = [];
    for (const sheet of book.sheets)
      sheets.push({ name: sheet.name, basedOn: sheet.basedOn, rows: await readRows(parts, book, sheet, used) });
    return sheets;
  } catch (cause) {
    if (cause instanceof CuratorError) throw cause;
    throw new CuratorError("WORKBOOK_UNREADABLE", {
      message: `${fileName} is damaged, or is not an .xlsx workbook.`,
      nextStep: "Open it in Excel and save it as Excel Workbook (.xlsx).",
      cause,
    });
  }
}

/** Only values take room. Formatting alone can reach row 1,048,576, and a sheet's declared range is often wrong. */
async function readRows(parts: Parts, book: Book, { name, path }: Worksheet, used: Used): Promise<Cell[][]> {
  const rows: Cell[][] = [];
  let width = 0;
  let at: Place = { row: -1, column: -1 };
  let cell: StoredCell | null = null;

  function requireRoom(height: number): void {
    if (height <= MAX_SHEET_ROWS && used.cells + height * width <= MAX_SPANNED_CELLS) return;
    throw tooLarge(
      `${parts.fileName}, sheet "${name}" has values as far as row ${formatNumber(height)} and column ${columnLetters(width - 1)}. ` +
        `The limits are ${formatNumber(MAX_SHEET_ROWS)} rows a sheet, and ${formatNumber(MAX_SPANNED_CELLS)} cells in all.`,
    );
  }

  function put({ row, column }: Place, shown: Cell): void {
    width = Math.max(width, column + 1);
    requireRoom(Math.max(rows.length, row + 1));
    (rows[row] ??= [])[column] = shown;
  }

  /** Merged downwards, a cell holds for each of its rows. */
  function merge(first: Place, last: Place): void {
    const shown = rows[first.row]?.[first.column];
    for (let row = first.row; shown && row <= last.row && row < rows.length; row++) {
      used.cells++;
      put({ row, column: first.column }, shown);
      if (last.column > first.column) put({ row, column: first.column + 1 }, MERGED_ACROSS);
    }
  }

  await parts.walk(path, {
    open(tag, { r, t = "n", s = "0", ref = "" }, parent) {
      if (cell) {
        if (tag === "f") cell.isFormula = true;
        if (tag === "v" || tag === "is") cell.value = "";
      } else if (tag === "row" && parent === "sheetData") {
        // A row or a cell that does not say where it is follows the one before it.
        at = { row: r ? placeOf(`A${r}`).row : at.row + 1, column: -1 };
      } else if (tag === "c" && parent === "row") {
        at = r ? placeOf(r) : { row: at.row, column: at.column + 1 };
        cell = { type: t, style: Number(s), isFormula: false, value: null };
      } else if (tag === "mergeCell") {
        const [first = "", last = first] = ref.split(":");
        merge(placeOf(first), placeOf(last));
      }
    },
    text(text, tag, parent) {
      if (!cell || !(tag === "v" || isShownText(tag, parent))) return;
      cell.value = (cell.value ?? "") + text;
      used.characters += text.length;
      if (used.characters > MAX_CHARACTERS)
        throw tooLarge(`${parts.fileName} holds more than ${formatNumber(MAX_CHARACTERS)} characters.`);
    },
    close(tag) {
      if (tag !== "c" || !cell) return;
      const shown = shownIn(cell, book);
      if (shown !== "") put(at, shown);
      cell = null;
    },
  });
  used.cells += rows.length * width;
  return Array.from(rows, (cells = []) => Array.from({ length: width }, (_, column) => cells[column] ?? ""));
}

function placeOf(address: string): Place {
  const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d*)$/.exec(address) ?? [];
  if (!letters) throw new Error(`"${address}" is not a cell's address`);
  const column = [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}
