import { errorValue, type Fault } from "./sheet";
import { walk, type Parts } from "./xlsx-parts";

type Place = { row: number; column: number };

/** What read-excel-file does not tell. It would give the faults, and most of a merged range, as empty cells. */
export type Layout = {
  /** Rows and columns up to the last value. A sheet's own declared range is often wrong, and is ignored. */
  height: number;
  width: number;
  /** Where the XML has rows below the last value. Formatting alone can reach row 1,048,576. */
  emptyTail: { from: number; to: number };
  merges: { first: Place; last: Place }[];
  faults: (Place & { fault: Fault })[];
};

const NOT_CALCULATED: Fault = {
  problem: "It holds a formula whose result was never saved.",
  nextStep: "Open the workbook in Excel and save it again.",
};

type Worksheet = { name: string; path: string; visible: boolean };

/** The worksheets in the order of their tabs. A tab that holds only a chart is not one. */
export function worksheetsOf(parts: Parts): Worksheet[] {
  const paths = new Map<string | undefined, string>();
  walk(parts, "xl/_rels/workbook.xml.rels", {
    open(_, { Id, Type, Target = "" }) {
      if (Type?.endsWith("/worksheet")) paths.set(Id, Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`);
    },
  });

  const byPath = new Map<string, Worksheet>();
  walk(parts, "xl/workbook.xml", {
    open(tag, { id, name = "", state = "visible" }) {
      const path = paths.get(id);
      if (tag === "sheet" && path) byPath.set(path, { name, path, visible: state === "visible" });
    },
  });
  return [...byPath.values()];
}

export function layoutOf(parts: Parts, path: string): Layout {
  const layout: Layout = { height: 0, width: 0, emptyTail: { from: 0, to: 0 }, merges: [], faults: [] };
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

      // A formula that gave "" has an empty value of the type "str".
      const hasResult = value !== "" || tags.includes("is") || (type === "str" && tags.includes("v"));
      if (tags.includes("f") && !hasResult) layout.faults.push({ row, column, fault: NOT_CALCULATED });
      else if (type === "e") layout.faults.push({ row, column, fault: errorValue(value.slice(0, 20)) });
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
