/** A cell's text, or why it has none that can be trusted. Such a cell matters only inside the table. */
export type Cell = string | Fault;
export type Fault = { problem: string; nextStep: string };

/** What .xlsx and .csv files are both read into. A CSV file's one sheet has no name. Rows may differ in length. */
export type Sheet = { name: string | null; rows: Cell[][]; basedOn?: string };

/** An exported sheet keeps `basedOn` under this defined name, which no cell shows and which moves with the sheet. */
export const BASE_NAME = "GLD_Curator_base";

/** Rows and columns count from 0 in the code, and as in Excel in messages. */
export const rowName = ({ name }: Sheet, row: number): string =>
  name === null ? `row ${row + 1}` : `sheet "${name}", row ${row + 1}`;

export const columnLetters = (column: number): string =>
  (column < 26 ? "" : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

export const errorValue = (shown: string): Fault => ({
  problem: `It shows the error ${shown}.`,
  nextStep: "Correct the formula, or type the value.",
});

/** Enough of a value to find it by, on one line. */
export const quoted = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
