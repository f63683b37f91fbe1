import { CsvError, parse, type Options } from "csv-parse/sync";
import { decodeText } from "@/lib/base/decode-text";
import { CuratorError } from "@/lib/base/errors";
import { formatNumber } from "@/lib/base/format";
import { MAX_HEADER_ROW, MAX_SHEET_ROWS, tooLarge } from "./limits";
import { errorValue, type Sheet } from "./sheet";

const DELIMITERS = [",", ";", "\t", "|"];
/** Room for any titles and header, so that a file of a few very long rows is not parsed once for each delimiter. */
const TOP_LENGTH = 200_000;
/** Excel saves these in its own language: #N/D, #NV, #VALEUR!, #¿NOMBRE?. */
const ERROR_VALUE = /^#(?:N\/[AD]|NV|Н\/Д|[¡¿]?\p{Lu}{3,15}(?:\/0)?[!?])$/u;
/** Excel obeys this line and does not show it, so it has no row number. */
const SEPARATOR_LINE = /^"?sep=."?(?:\r\n?|\n)/i;
/** Around a table that was copied from a chat or a wiki. The opening one passes as a title. */
const CLOSING_FENCE = /[\r\n]```$/;
const AS_PEOPLE_SAVE: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
  // What lies beyond Excel's last column becomes one cell, which is then refused.
  ignore_last_delimiters: 16_384,
};

type CountHeadings = (row: string[]) => number;

export function readCsv(fileName: string, bytes: Buffer, countHeadings: CountHeadings): Sheet {
  const rows = csvRows(fileName, bytes, countHeadings, MAX_SHEET_ROWS + 1);
  if (rows.length > MAX_SHEET_ROWS) throw tooLarge(`${fileName} has more than ${formatNumber(MAX_SHEET_ROWS)} rows.`);
  return { name: null, rows: rows.map((row) => row.map((cell) => (ERROR_VALUE.test(cell) ? errorValue(cell) : cell))) };
}

/** The delimiter is the one under which the header reads best: titles and prose are full of the others. */
export function csvRows(fileName: string, bytes: Buffer, countHeadings: CountHeadings, to: number): string[][] {
  const text = decodeText(bytes).trimEnd().replace(SEPARATOR_LINE, "").replace(CLOSING_FENCE, "");
  const scores = DELIMITERS.map((delimiter) => {
    const top = parse(text.slice(0, TOP_LENGTH), { ...AS_PEOPLE_SAVE, delimiter, quote: false, to: MAX_HEADER_ROW });
    return Math.max(0, ...top.map(countHeadings));
  });

  const delimiter = DELIMITERS[scores.indexOf(Math.max(...scores))];
  try {
    return parse(text, { ...AS_PEOPLE_SAVE, delimiter, to });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    throw new CuratorError("WORKBOOK_UNREADABLE", {
      message: `${fileName}, row ${Number(cause.records) + 1}: a quotation mark opens a cell and does not close it at the cell's end.`,
      nextStep: "Correct the quotation marks, or save the sheet as .xlsx.",
      cause,
    });
  }
}
