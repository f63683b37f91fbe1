/** A cell's text, or why it has none that can be trusted. Such a cell matters only inside the table. */
export type Cell = string | Fault;
export type Fault = { problem: string; nextStep: string };

/** What .xlsx and .csv files are both read into. A CSV file's one sheet has no name. Rows may differ in length. */
export type Sheet = { name: string | null; rows: Cell[][] };

/** Rows and columns count from 0 in the code, and as in Excel in messages. */
export const rowName = ({ name }: Sheet, row: number): string =>
  name === null ? `row ${row + 1}` : `sheet "${name}", row ${row + 1}`;

export const columnLetters = (column: number): string =>
  (column < 26 ? "" : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

export const errorValue = (shown: string): Fault => ({
  problem: `It shows the error ${shown}.`,
  nextStep: "Correct the formula, or type the value.",
});

/** An ISO date as a person would type it. A time alone is stored on the day from which the workbook counts. */
export function dateText(iso: string): string {
  const [day = "", time = "00:00:00"] = iso.split(/[T.Z]/);
  if (time === "00:00:00") return day;
  return ["1899-12-30", "1904-01-01"].includes(day) ? time : `${day} ${time}`;
}

/** Enough of a value to find it by, on one line. */
export const quoted = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
