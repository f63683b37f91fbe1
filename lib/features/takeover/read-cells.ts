import type { CuratorError } from "@/lib/base/errors";
import { quoted, type Cell, type Fault } from "@/lib/formats/workbook/sheet";
import { cellText } from "./predecessor-row";

/** How Databricks, Spark, R and pandas write a missing value. */
const MISSING = /^(?:|null|<?na>?|n\/a|nan|none|\\n)$/i;
// Excel saves these words in its own language.
const TRUE = /^(?:true|t|yes|y|vrai|wahr|vero|verdadero|verdadeiro)$/i;
const FALSE = /^(?:false|f|no|n|faux|falsch|falso)$/i;
/** Not 1.000, which is a thousand in much of the world. */
const WHOLE = /^(\d{1,9}|\d{1,3}(?: \d{3}){1,2})(?:[.,]00?)?$/;
const SCIENTIFIC = /^(\d)(?:[.,](\d+))?E\+0?([0-8])$/i;

export type Cells<Column> = {
  text(column: Column): string | null;
  flag(column: Column): boolean | null;
  whole(column: Column): number | null;
  /** A whole number, or a flag as 1 or 0. */
  wholeOrFlag(column: Column): number | null;
  refuse(column: Column, fault: Fault): CuratorError;
};

/** One row's values. Each is null when it is missing, and refused when it could be read in two ways. */
export function readCells<Column>(cellOf: (column: Column) => Cell, refuse: Cells<Column>["refuse"]): Cells<Column> {
  function text(column: Column): string | null {
    const cell = cellOf(column);
    if (typeof cell !== "string") throw refuse(column, cell);
    const value = cell
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, "")
      .replace(/\s+/g, " ")
      .trim();
    if (MISSING.test(value)) return null;
    if (cellText.safeParse(value).success) return value;
    throw refuse(column, { problem: "It is too long, or is not text.", nextStep: "Export the table again." });
  }

  function read<Value>(column: Column, parse: (text: string) => Value | undefined, expected: string): Value | null {
    const found = text(column);
    if (found === null) return null;
    const value = parse(found);
    if (value !== undefined) return value;
    throw refuse(column, {
      problem: `${quoted(found)} is not ${expected}.`,
      nextStep: "Correct it, or use the export as Databricks saved it.",
    });
  }

  return {
    text,
    flag: (column) => read(column, (found) => [false, true][wholeOrFlagIn(found) ?? -1], "true or false"),
    whole: (column) => read(column, wholeIn, "a whole number in plain digits"),
    wholeOrFlag: (column) => read(column, wholeOrFlagIn, "a whole number in plain digits"),
    refuse,
  };
}

function wholeIn(text: string): number | undefined {
  const digits = WHOLE.exec(text)?.[1];
  if (digits !== undefined) return Number(digits.replaceAll(" ", ""));
  const [, first, decimals = "", power] = SCIENTIFIC.exec(text) ?? [];
  const value = Number(`${first}.${decimals}e${power}`);
  // Excel saves only the digits that it shows, so 1,00E+03 may have been 1004.
  return Number.isInteger(value) && decimals.length >= Number(power) ? value : undefined;
}

const wholeOrFlagIn = (text: string): number | undefined =>
  TRUE.test(text) ? 1 : FALSE.test(text) ? 0 : wholeIn(text);
