import { posix } from "node:path";

const README = /read ?me(?![a-z])|\breadme|where ?(?:is|are|does|do) ?(?:this|these|the) ?data/;
// Word's ~WRL0001.tmp is a whole copy of a document, which may be a README.
const CLUTTER = /^(?:\._|~\$|\.~lock\.|(?:~.*\.tmp|thumbs\.db|desktop\.ini|\.ds_store)$)|Zone\.Identifier$/i;

const extensions = (list: string): Set<string> => new Set(list.split(" ").map((extension) => `.${extension}`));
const DATA = extensions(
  "dta dtas sav zsav por sas7bdat sd2 xpt rds rda rdata csv tsv tab psv dat raw asc dbf mdb accdb db sqlite sqlite3 " +
    "duckdb csdb sql parquet feather arrow orc avro json jsonl ndjson pkl pickle h5 hdf5 mat",
);
const ARCHIVES = extensions("zip zipx 7z rar tar gz tgz bz2 xz zst z cab iso");
const SPREADSHEETS = extensions("xls xlsx xlsm xlsb ods");
const DOCUMENT_NAME =
  /questionnaire|cuestionario|questionario|code ?(?:book|list)|\bcodes\b|dictionar|diccionario|layout|crosswalk|concordance|correspondence|classification/;

/** "LFS_ReadMe-v2.txt" gives "lfs read me v2 txt". */
const wordsOf = (path: string): string =>
  posix
    .basename(path)
    .replaceAll("%20", " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ");

/** What Windows, macOS and Office leave beside real files. */
export const isClutter = (path: string): boolean => CLUTTER.test(posix.basename(path));

/** Generous on purpose: a README that is missed cannot restrict a survey, and may be published. */
export const isReadme = (path: string): boolean => !isClutter(path) && README.test(wordsOf(path));

/** Whether a file may hold respondents' rows, judging by its name. An archive may hold anything. */
export function looksLikeMicrodata(path: string): boolean {
  // "survey.dta.bak" is still a data file.
  const name = path.toLowerCase().replace(/(?:\.(?:bak|old|orig|tmp|part|\d{3})|~)$/, "");
  const extension = posix.extname(name);
  // Questionnaires and code lists are often workbooks, so a workbook passes when its name says what it is.
  if (SPREADSHEETS.has(extension)) return !DOCUMENT_NAME.test(wordsOf(path));
  return DATA.has(extension) || ARCHIVES.has(extension);
}
