import { dateText, errorValue, type Cell, type Fault } from "./sheet";
import { walk, type Parts } from "./xlsx-parts";

type Place = { row: number; column: number };

/** What read-excel-file does not tell. It would give a cell with an error, and most of a merged range, as empty cells. */
export type Layout = {
  /** Rows and columns up to the last value. A sheet's own declared range is often wrong, and is ignored. */
  height: number;
  width: number;
  /** Where the XML has rows below the last value. Formatting alone can reach row 1,048,576. */
  emptyTail: { from: number; to: number };
  merges: { first: Place; last: Place }[];
  /** What these cells hold, whatever it says. */
  corrections: (Place & { holds: Cell })[];
};

const NOT_CALCULATED: Fault = {
  problem: "It holds a formula whose result was never saved.",
  nextStep: "Open the workbook in Excel and save it again.",
};

export function layoutOf(parts: Parts, path: string, isCalculated: boolean): Layout {
  const layout: Layout = { height: 0, width: 0, emptyTail: { from: 0, to: 0 }, merges: [], corrections: [] };
  let rowNumber = 0;
  let cell: (Place & { type?: string; tags: string[]; value: string }) | null = null;

  walk(parts, path, {
    open(tag, { r = "", t, ref = "" }) {
      if (cell) cell.tags.push(tag);
      else if (tag === "c") cell = { ...placeOf(r), type: t, tags: [], value: "" };
      else if (tag === "row") rowNumber = Math.max(rowNumber + 1, Number(r));
      else if (tag === "mergeCell") {
        const [first = "", last = first] = ref.split(":");
        layout.merges.push({ first: placeOf(first), last: placeOf(last) });
      }
    },
    text(text) {
      if (cell?.tags.at(-1) === "v") cell.value += text.trim();
    },
    close(tag, end) {
      if (tag === "row") layout.emptyTail = { from: rowNumber <= layout.height ? end : layout.emptyTail.from, to: end };
      if (tag !== "c" || !cell) return;
      const { row, column, type, tags, value } = cell;
      cell = null;
      if (tags.length === 0) return;
      layout.height = Math.max(layout.height, rowNumber, row + 1);
      layout.width = Math.max(layout.width, column + 1);

      // A formula that gave "" has an empty value of the type "str". Programs that cannot calculate write 0.
      const hasResult = value !== "" || tags.includes("is") || (type === "str" && tags.includes("v"));
      const correct = (holds: Cell): number => layout.corrections.push({ row, column, holds });
      if (tags.includes("f") && (!hasResult || (!isCalculated && value === "0"))) correct(NOT_CALCULATED);
      else if (type === "e") correct(errorValue(value.slice(0, 20)));
      // A Strict workbook spells its dates out, and the reader would move them by this machine's time zone.
      else if (type === "d") correct(dateText(value));
    },
  });
  return layout;
}

function placeOf(address: string): Place {
  const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d*)$/.exec(address) ?? [];
  if (!letters) throw new Error(`"${address}" is not a cell's address`);
  const column = [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}
