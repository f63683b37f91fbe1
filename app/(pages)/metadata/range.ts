import type { Place } from "./working-sheet";

/** The rows and columns in the order in which the grid shows them. */
export type Axes = { rows: string[]; columns: string[] };

/** `anchor` is the active cell, and `reach` the far corner. They are names, so they stay put when rows move. */
export type Selection = { anchor: Place; reach: Place };

export type Value = Place & { value: string };

const between = (names: string[], a: string, b: string): string[] => {
  const [from, to] = [names.indexOf(a), names.indexOf(b)];
  return names.slice(Math.min(from, to), Math.max(from, to) + 1);
};

export const rangeOf = (axes: Axes, { anchor, reach }: Selection): Axes => ({
  rows: between(axes.rows, anchor.row, reach.row),
  columns: between(axes.columns, anchor.column, reach.column),
});

export const placesIn = ({ rows, columns }: Axes): Place[] =>
  rows.flatMap((row) => columns.map((column) => ({ row, column })));

/** Stops at the edges. */
export function shifted({ rows, columns }: Axes, from: Place, down: number, right: number): Place {
  const step = (names: string[], name: string, by: number): string =>
    names[Math.max(0, Math.min(names.length - 1, names.indexOf(name) + by))] ?? name;
  return { row: step(rows, from.row, down), column: step(columns, from.column, right) };
}

/** How far a key moves, as [down, right]. With Ctrl, to the edge. */
export function stepOf(key: string, toEdge: boolean): [number, number] | undefined {
  const far = toEdge ? Infinity : 1;
  const steps: Record<string, [number, number]> = {
    ArrowUp: [-far, 0],
    ArrowDown: [far, 0],
    ArrowLeft: [0, -far],
    ArrowRight: [0, far],
    PageUp: [-15, 0],
    PageDown: [15, 0],
    Home: [toEdge ? -Infinity : 0, -Infinity],
    End: [toEdge ? Infinity : 0, Infinity],
  };
  return steps[key];
}

/** The top row of the range is copied down. A range of one row takes the row above it, as in Excel. */
export function filledDown(axes: Axes, range: Axes, valueAt: (place: Place) => string): Value[] {
  const [top = ""] = range.rows;
  const source = range.rows.length > 1 ? top : axes.rows[axes.rows.indexOf(top) - 1];
  return source
    ? placesIn(range).map(({ row, column }) => ({ row, column, value: valueAt({ row: source, column }) }))
    : [];
}

/** A block goes in at the range's corner, and repeats if the range is a multiple of it. Null if it runs off the grid. */
export function pasted(axes: Axes, range: Axes, block: string[][]): { range: Axes; values: Value[] } | null {
  const width = block.reduce((widest, row) => Math.max(widest, row.length), 1);
  const stretch = (names: string[], chosen: string[], size: number): string[] | null => {
    const [start, length] = [names.indexOf(chosen[0] ?? ""), chosen.length % size === 0 ? chosen.length : size];
    return start + length > names.length ? null : names.slice(start, start + length);
  };
  const [rows, columns] = [stretch(axes.rows, range.rows, block.length), stretch(axes.columns, range.columns, width)];
  if (!rows || !columns) return null;
  const values = rows.flatMap((row, y) =>
    columns.map((column, x) => ({ row, column, value: block[y % block.length]?.[x % width] ?? "" })),
  );
  return { range: { rows, columns }, values };
}

/** A cell and what ends it. Excel quotes only a cell with a line break, so any other quote is text; CSV parsers differ. */
const CLIPBOARD_CELL = /(?:"((?:[^"\r\n]|"")*\n(?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/gy;

export function fromClipboardText(text: string): string[][] {
  const block: string[][] = [[]];
  for (const [, quoted, plain = "", end] of text.replace(/(?:\r\n?|\n)$/, "").matchAll(CLIPBOARD_CELL)) {
    block.at(-1)?.push(quoted?.replaceAll('""', '"') ?? plain);
    if (!end) break;
    if (end !== "\t") block.push([]);
  }
  return block;
}

/** A cell that starts like a formula gets Excel's own mark for text. */
export function toClipboardText(block: string[][]): string {
  const asText = (value: string): string => value.replace(/^[=+@-]/, "'$&");
  const quoted = (value: string): string => (value.includes("\n") ? `"${value.replaceAll('"', '""')}"` : value);
  return block.map((row) => row.map(asText).map(quoted).join("\t")).join("\r\n");
}
