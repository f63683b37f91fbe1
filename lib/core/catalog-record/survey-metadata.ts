import { formatNumber } from "@/lib/base/format";
import { MAX_SURVEY_LENGTH } from "@/lib/core/names/folder-name";

export type MetadataColumn = {
  name: string;
  title: string;
  help: string;
  /** What the record says while the cell is empty. */
  whenEmpty: string;
  /** Whether a cell may hold several lines. */
  long: boolean;
  maxLength: number;
};

/** Anything longer could not be exported. */
const EXCEL_CELL_LENGTH = 32_767;

/** The columns that reach the record. Any other is kept as it is and published nowhere. */
export const metadataColumns: readonly MetadataColumn[] = [
  {
    name: "survey_extended",
    title: "Survey title",
    help: "The survey's full name, for the title and the citation. The record adds the quarter and the year.",
    whenEmpty: "The survey's name up to its first hyphen",
    long: false,
    maxLength: 500,
  },
  {
    name: "producers_name",
    title: "Producer",
    help: "Who ran the survey. Also named as the author of its documents.",
    whenEmpty: "National Statistical Offices of the country",
    long: false,
    maxLength: 1_000,
  },
  {
    name: "geog_coverage",
    title: "Geographic coverage",
    help: "The area that the survey covers, not the level at which it is representative.",
    whenEmpty: "National",
    long: true,
    maxLength: EXCEL_CELL_LENGTH,
  },
  {
    name: "data_access_note",
    title: "Access conditions",
    help: "Conditions of use. Every visitor of the catalog can read them.",
    whenEmpty: "Left out",
    long: true,
    maxLength: EXCEL_CELL_LENGTH,
  },
  {
    name: "github_folder",
    title: "GitHub folder",
    help: "The survey's documentation folder on GitHub, if it has another name. For example, the folder of ENOEN is ENOE.",
    whenEmpty: "The folder named after the survey",
    long: false,
    maxLength: 200,
  },
];

/** One spelling for text that looks the same, so that typing or importing it again is no change. */
export const tidyCell = (value: string): string =>
  value
    .replace(/\r\n?|[\v\u0085\u2028\u2029]/g, "\n")
    .replaceAll("\t", " ")
    .normalize()
    .trim();

/** What is wrong with a tidied cell, as a sentence. */
export function cellProblem(column: string, value: string): string | null {
  const { long = true, maxLength = EXCEL_CELL_LENGTH } = metadataColumns.find(({ name }) => name === column) ?? {};
  if (value.length > maxLength) {
    return `It has ${formatNumber(value.length)} characters, and the limit is ${formatNumber(maxLength)}.`;
  }
  // Besides control characters: halves of a character, and the two that XML forbids.
  const unprintable = /[^\P{Cc}\n]|[\p{Cs}\uFFFE\uFFFF]/u.exec(value);
  if (unprintable) return `It has a control character at position ${formatNumber(unprintable.index + 1)}.`;
  if (!long && value.includes("\n")) return "It must be on one line.";
  if (column === "github_folder" && /[/\\]/.test(value)) return "It must be a folder's name, not a path or a link.";
  return null;
}

/** A survey's name as discovery spells it: upper case and without the quarter, so one row serves every quarter. */
export function surveyKeyOf(text: string): string {
  const spelt = text
    .normalize("NFKC")
    .toUpperCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[\p{Pd}\u2212]/gu, "-")
    .replace(/\s+/g, " ")
    .replace(/ ?([-_]) ?/g, "$1")
    .trim();
  return spelt.replace(/(?:[-_ ]Q[1-4]){1,4}$/, "");
}

/** Why no folder could ever match a key from `surveyKeyOf`, as a sentence. */
export function surveyKeyProblem(key: string): string | null {
  if (key === "") return "The survey's name is missing.";
  if (key.length > MAX_SURVEY_LENGTH) return `A survey's name has at most ${MAX_SURVEY_LENGTH} characters.`;
  if (/^[A-Z\d]+(?:[-_][A-Z\d]+)*$/.test(key)) return null;
  return "A survey is named as in its folder, with letters and digits joined by - or _, such as LFS or ILFS-ZNZ.";
}

/** What a row gives the record, with the defaults in place of empty cells. */
export function recordValuesOf(
  cells: Record<string, string>,
  country: string,
): { title: string | null; producer: string; coverage: string; conditions: string | null } {
  const filled = (column: string): string | null => cells[column]?.trim() || null;
  return {
    title: filled("survey_extended"),
    producer: filled("producers_name") ?? `National Statistical Offices of ${country}`,
    coverage: filled("geog_coverage") ?? "National",
    conditions: filled("data_access_note"),
  };
}

/** `KEN LFS`: a row of the survey metadata, and the subject of its audit events. */
export const rowKeyOf = ({ country, survey }: { country: string; survey: string }): string => `${country} ${survey}`;
