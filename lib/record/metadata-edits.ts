import { tidyCell } from "./survey-metadata";

/** `KEN LFS`: a row of the survey metadata, and the subject of its audit events. */
export const rowKeyOf = ({ country, survey }: { country: string; survey: string }): string => `${country} ${survey}`;

export const splitRowKey = (row: string): { country: string; survey: string } => ({
  country: row.slice(0, 3),
  survey: row.slice(4),
});

/** `base` is the saved value that the person was looking at. If it has changed since, that is a clash. */
export type CellEdit = { row: string; column: string; base: string; value: string };

/** Changes that are saved together or not at all. `rows` and `columns` are to exist even if they stay empty. */
export type MetadataEdits = { rows: string[]; columns: string[]; cells: CellEdit[] };

export const cellKeyOf = ({ row, column }: { row: string; column: string }): string => `${row}\n${column}`;

/** Of two edits to one cell, the later one stands. */
export const editsByCell = (edits: CellEdit[]): Map<string, CellEdit> =>
  new Map(edits.map((edit) => [cellKeyOf(edit), edit]));

const spelling = (column: string): string => column.toLowerCase().replace(/[\s_-]+/g, "");

/** The existing column that a heading means, whatever its case and spacing, or else the heading itself. */
export const columnMeant = (heading: string, existing: readonly string[]): string =>
  existing.find((column) => column === heading) ??
  existing.find((column) => spelling(column) === spelling(heading)) ??
  heading;

export function columnProblem(name: string): string | null {
  if (name !== tidyCell(name) || !/^[^\p{Cc}\p{Cs}]{1,200}$/u.test(name))
    return "A column's name is 1 to 200 characters on one line.";
  return ["country", "survey"].includes(spelling(name)) ? `${name} is one of the two keys.` : null;
}

type Table = { columns: string[]; rows: { country: string; survey: string; values: string[] }[] };

/** What importing a workbook changes. An empty cell clears; rows and columns that the workbook lacks stay as they are. */
export function editsOfImport(imported: Table, saved: Table): MetadataEdits {
  const columns = imported.columns.map((heading) => columnMeant(heading, saved.columns));
  const savedRows = new Map(saved.rows.map((row) => [rowKeyOf(row), row.values]));
  const cells = imported.rows.flatMap((importedRow) => {
    const row = rowKeyOf(importedRow);
    return columns.flatMap((column, index) => {
      const [base, value] = [
        savedRows.get(row)?.[saved.columns.indexOf(column)] ?? "",
        importedRow.values[index] ?? "",
      ];
      return base === value ? [] : { row, column, base, value };
    });
  });
  return {
    cells,
    rows: imported.rows.map(rowKeyOf).filter((row) => !savedRows.has(row)),
    columns: columns.filter((column) => !saved.columns.includes(column)),
  };
}
