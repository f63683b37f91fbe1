import { cellKeyOf, editsByCell, splitRowKey, type CellEdit, type MetadataEdits } from "@/lib/record/metadata-edits";
import { cellProblem, metadataColumns, tidyCell, type MetadataColumn } from "@/lib/record/survey-metadata";
import type { SavedCell, Sheet, SheetRow, Suggestion } from "@/lib/views/metadata";

export type Place = { row: string; column: string };

export type Cell = Place & {
  /** What the grid shows: the pending value if there is one. */
  value: string;
  saved: SavedCell | undefined;
  isPending: boolean;
  problem: string | null;
  /** Someone has saved another value since this edit began. */
  isClash: boolean;
  suggestion: Suggestion | undefined;
};

/** Nothing is saved past such a cell. */
export const isTroubled = ({ isClash, problem }: Cell): boolean => isClash || problem !== null;

export const NO_EDITS: MetadataEdits = { rows: [], columns: [], cells: [] };

export const describeColumn = (name: string): Omit<MetadataColumn, "maxLength"> =>
  metadataColumns.find((column) => column.name === name) ?? {
    name,
    title: name,
    long: true,
    help: "A column of the team's own. No record uses it.",
    whenEmpty: "",
  };

/** The saved sheet with a person's pending edits laid over it. */
export type WorkingSheet = {
  columns: string[];
  rows: SheetRow[];
  /** The edits that would still change something. */
  edits: MetadataEdits;
  cellAt(place: Place): Cell;
  /** The edits with these values too. `base` is what the cell held when typing began, if that is known. */
  withValues(values: (Place & { value: string; base?: string })[]): MetadataEdits;
  /** The edits with these clashes settled for this person's values, or for the ones that were saved. */
  resolved(places: Place[], keep: "mine" | "theirs"): MetadataEdits;
};

export function workingSheet(sheet: Sheet, pending: MetadataEdits): WorkingSheet {
  const savedRows = new Map(sheet.rows.map((row) => [row.key, row]));
  const savedAt = ({ row, column }: Place): SavedCell | undefined =>
    savedRows.get(row)?.cells.find((cell) => cell.column === column);
  const savedValue = (place: Place): string => savedAt(place)?.value ?? "";

  const cells = pending.cells.filter((edit) => edit.value !== savedValue(edit));
  const edits: MetadataEdits = {
    cells,
    rows: pending.rows.filter((row) => !savedRows.get(row)?.exists),
    columns: pending.columns.filter((column) => !sheet.columns.includes(column)),
  };
  const byPlace = editsByCell(cells);

  // An edit stays in sight even if someone has removed its row or its column meanwhile.
  const newRows = [...new Set([...edits.rows, ...cells.map(({ row }) => row)])].filter((key) => !savedRows.has(key));
  const blank = { exists: false, years: null, cells: [], suggestions: [], documentationUrl: null };

  return {
    edits,
    columns: [...new Set([...sheet.columns, ...edits.columns, ...cells.map(({ column }) => column)])],
    rows: [...newRows.map((key) => ({ ...blank, key, countryName: splitRowKey(key).country })), ...sheet.rows],

    cellAt(place) {
      const edit = byPlace.get(cellKeyOf(place));
      const value = edit?.value ?? savedValue(place);
      return {
        ...place,
        value,
        saved: savedAt(place),
        isPending: edit !== undefined,
        problem: edit ? cellProblem(place.column, value) : null,
        isClash: edit !== undefined && edit.base !== savedValue(place),
        suggestion: value
          ? undefined
          : savedRows.get(place.row)?.suggestions.find(({ column }) => column === place.column),
      };
    },

    withValues(values) {
      const next = new Map(byPlace);
      for (const { row, column, ...typed } of values) {
        const key = cellKeyOf({ row, column });
        const edit: CellEdit = {
          row,
          column,
          value: tidyCell(typed.value),
          base: next.get(key)?.base ?? typed.base ?? savedValue({ row, column }),
        };
        if (edit.value === edit.base) next.delete(key);
        else next.set(key, edit);
      }
      return { ...edits, cells: [...next.values()] };
    },

    resolved(places, keep) {
      const keys = new Set(places.map(cellKeyOf));
      const settle = (edit: CellEdit): CellEdit[] => (keep === "mine" ? [{ ...edit, base: savedValue(edit) }] : []);
      return { ...edits, cells: cells.flatMap((edit) => (keys.has(cellKeyOf(edit)) ? settle(edit) : edit)) };
    },
  };
}

export const merged = (earlier: MetadataEdits, later: MetadataEdits): MetadataEdits => ({
  rows: [...new Set([...earlier.rows, ...later.rows])],
  columns: [...new Set([...earlier.columns, ...later.columns])],
  cells: [...editsByCell([...earlier.cells, ...later.cells]).values()],
});

/** A new row or column counts by itself only while it has no edited cell. */
export function countEdits({ rows, columns, cells }: MetadataEdits): number {
  const used = new Set(cells.flatMap(({ row, column }) => [row, column]));
  return cells.length + [...rows, ...columns].filter((name) => !used.has(name)).length;
}
