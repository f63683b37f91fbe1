import { posix } from "node:path";
import { formatNumber } from "@/lib/base/format";
import { MAX_PARTS, MAX_SHARED_BYTES, MAX_SHEET_BYTES, tooLarge } from "./limits";
import { BASE_NAME } from "./sheet";
import { isShownText, unescaped, type Parts } from "./xlsx-parts";

const [BOOK, RELATIONS] = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels"];
const SHARED = "texts and styles";

export type Worksheet = { name: string; path: string; basedOn?: string };

/** All that a workbook holds outside its sheets. */
export type Book = {
  /** The visible ones, in the order of their tabs. A hidden sheet is often an old copy, and is never read. */
  sheets: Worksheet[];
  /** False when its writer could not calculate formulas. */
  isCalculated: boolean;
  /** The time that the number 0 stands for in a date cell. */
  epoch: number;
  /** Cells name these two by position. */
  texts: string[];
  isDateStyle: boolean[];
};

export async function readBook(parts: Parts): Promise<Book> {
  parts.limit([BOOK, RELATIONS], MAX_SHARED_BYTES, SHARED);
  const sheetPaths = new Map<string | undefined, string>();
  let [texts, styles] = ["xl/sharedStrings.xml", "xl/styles.xml"];
  await parts.walk(RELATIONS, {
    open(_, { Id, Type = "", Target = "" }) {
      const path = posix.resolve("/xl", Target).slice(1);
      if (Type.endsWith("/worksheet")) sheetPaths.set(Id, path);
      if (Type.endsWith("/sharedStrings")) texts = path;
      if (Type.endsWith("/styles")) styles = path;
    },
  });
  parts.limit([BOOK, RELATIONS, texts, styles], MAX_SHARED_BYTES, SHARED);

  const tabs = await readTabs(parts, sheetPaths);
  const paths = tabs.sheets.map(({ path }) => path);
  parts.limit(paths, MAX_SHEET_BYTES, "sheets");
  return {
    ...tabs,
    texts: parts.has(texts) ? await readTexts(parts, texts) : [],
    isDateStyle: parts.has(styles) ? await readStyles(parts, styles) : [],
  };
}

/** LibreOffice writes "true" where Excel writes "1". */
const isOn = (flag: string | undefined): boolean => flag === "1" || flag === "true";

async function readTabs(
  parts: Parts,
  paths: Map<string | undefined, string>,
): Promise<Omit<Book, "texts" | "isDateStyle">> {
  /** Null for a tab that is hidden, or holds only a chart. */
  const tabs: (Worksheet | null)[] = [];
  let [isCalculated, epoch] = [true, Date.UTC(1899, 11, 30)];
  let based: Worksheet | null | undefined;

  await parts.walk(BOOK, {
    open(tag, attributes) {
      const { name = "", state = "visible", fullCalcOnLoad, date1904, localSheetId } = attributes;
      based = tag === "definedName" && name === BASE_NAME ? tabs[Number(localSheetId)] : null;
      if (tag === "calcPr") isCalculated = !isOn(fullCalcOnLoad);
      if (tag === "workbookPr" && isOn(date1904)) epoch = Date.UTC(1904, 0, 1);
      if (tag !== "sheet") return;
      const path = paths.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
      if (tabs.push(path && state === "visible" ? { name, path } : null) > MAX_PARTS)
        throw tooLarge(`${parts.fileName} has more than ${formatNumber(MAX_PARTS)} sheets.`);
    },
    text(text, tag) {
      if (based && tag === "definedName") based.basedOn = text.replaceAll('"', "");
    },
  });
  return { sheets: tabs.filter((tab) => tab !== null), isCalculated, epoch };
}

async function readTexts(parts: Parts, path: string): Promise<string[]> {
  const texts: string[] = [];
  await parts.walk(path, {
    open(tag) {
      if (tag === "si") texts.push("");
    },
    text(text, tag, parent) {
      if (isShownText(tag, parent)) texts[texts.length - 1] += text;
    },
  });
  return texts.map(unescaped);
}

/** The ranges of built-in formats that show a date or a time, with those of East Asia and Thailand. */
const DATE_FORMATS = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;
/** In a format's code: quoted and escaped text, padding, and a colour or a locale in brackets. */
const LITERALS = /"[^"]*"|[\\_*].|\[[^[\]]*\]/g;

async function readStyles(parts: Parts, path: string): Promise<boolean[]> {
  const ownFormats = new Map<number, boolean>();
  const isDateStyle: boolean[] = [];
  await parts.walk(path, {
    open(_, { numFmtId, formatCode = "" }, parent) {
      const id = Number(numFmtId);
      if (parent === "numFmts") ownFormats.set(id, /[dmyhs]/i.test(formatCode.replace(LITERALS, "")));
      if (parent === "cellXfs")
        isDateStyle.push(ownFormats.get(id) ?? DATE_FORMATS.some(([first, last]) => id >= first && id <= last));
    },
  });
  return isDateStyle;
}
