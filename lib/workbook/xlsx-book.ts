import { formatNumber } from "@/lib/text/format";
import { MAX_PARTS, tooLarge } from "./limits";
import { walk, type Parts } from "./xlsx-parts";

const BOOK = "xl/workbook.xml";

type Worksheet = { name: string; path: string; visible: boolean };

/** `sheets` are in the order of their tabs. A tab that holds only a chart is not one. */
type Book = { sheets: Worksheet[]; isCalculated: boolean };

export function bookOf(fileName: string, parts: Parts): Book {
  const paths = new Map<string | undefined, string>();
  walk(parts, "xl/_rels/workbook.xml.rels", {
    open(_, { Id, Type, Target = "" }) {
      if (Type?.endsWith("/worksheet")) paths.set(Id, Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`);
    },
  });

  const byPath = new Map<string, Worksheet>();
  let [tabs, isCalculated] = [0, true];
  walk(parts, BOOK, {
    open(tag, { id, name = "", state = "visible", fullCalcOnLoad }) {
      if (tag === "calcPr") isCalculated = fullCalcOnLoad !== "1";
      if (tag !== "sheet") return;
      // Any number of tabs can name one part, and the reader slows with the square of them.
      if (++tabs > MAX_PARTS) throw tooLarge(`${fileName} has more than ${formatNumber(MAX_PARTS)} sheets.`);
      const path = paths.get(id);
      if (path) byPath.set(path, { name, path, visible: state === "visible" });
    },
  });
  return { sheets: [...byPath.values()], isCalculated };
}

/** LibreOffice writes "true" where the reader knows only "1", and every date would be four years early. */
export function respellEpoch(parts: Parts): void {
  parts.set(BOOK, Buffer.from(String(parts.get(BOOK)).replace('date1904="true"', 'date1904="1"')));
}
