import { errorValue, type Cell, type Fault } from "./sheet";
import type { Book } from "./xlsx-book";
import { unescaped } from "./xlsx-parts";

/** A cell as its sheet stores it. `value` is null when it has none, which differs from an empty one. */
export type StoredCell = { type: string; style: number; isFormula: boolean; value: string | null };

const NOT_CALCULATED: Fault = {
  problem: "It holds a formula whose result was never saved.",
  nextStep: "Open the workbook in Excel and save it again.",
};
const SECONDS_A_DAY = 86_400;

/** What a person sees in it, but for the format of a number. */
export function shownIn({ type, style, isFormula, value: stored }: StoredCell, book: Book): Cell {
  if (type === "str" || type === "inlineStr")
    return isFormula && stored === null ? NOT_CALCULATED : unescaped(stored ?? "");

  const value = stored?.trim() ?? "";
  // Programs that cannot calculate write 0.
  if (isFormula && (value === "" || (!book.isCalculated && value === "0"))) return NOT_CALCULATED;
  if (value === "") return "";
  if (type === "e") return errorValue(value.slice(0, 20));
  if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
  if (type === "d") return dateText(value);

  const number = Number(value);
  const text = type === "s" ? book.texts[number] : type === "n" ? numberText(number, style, book) : undefined;
  if (text === undefined) throw new Error(`A cell of the type "${type}" has a value that it cannot have`);
  return text;
}

function numberText(number: number, style: number, { isDateStyle, epoch }: Book): string | undefined {
  if (!Number.isFinite(number)) return undefined;
  // Excel keeps a time as a fraction of a day, which is seldom a whole number of seconds.
  const date = new Date(epoch + Math.round(number * SECONDS_A_DAY) * 1000);
  if (isDateStyle[style] && date.getUTCFullYear() <= 9999) return dateText(date.toISOString());
  // Excel shows 15 digits: 0.3 for 0.1 + 0.2.
  return String(Number(number.toPrecision(15)));
}

/** An ISO date as a person would type it. A time alone is stored on the day from which the workbook counts. */
function dateText(iso: string): string {
  const [day = "", time = "00:00:00"] = iso.split(/[T.Z]/);
  if (time === "00:00:00") return day;
  return ["1899-12-30", "1904-01-01"].includes(day) ? time : `${day} ${time}`;
}
