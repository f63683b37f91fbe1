import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { libraryAt, READMES } from "./library";

/** If a page ever took this for markup, it would hold an `img[src=x]` and set `window.ran`. */
export const MARKUP = `<img src=x onerror="window.ran=1">`;
export const FORMULA = `=SUM(1,2)`;
const SQL = `'); DROP TABLE "Version"; --`;
/** Colours a terminal, by either of the two ways to start such a sequence. */
export const ESCAPES = "\x1b[31m\x9b32m";

/** What any one-line text may hold: a formula, markup, SQL, Markdown, templates of Spark and of `replace`, and a path. */
export const HOSTILE = `${FORMULA} ${MARKUP} ${SQL} [a](b) \`\${x}\` $& {name} 5%_ ../../up\\`;
/** The same for a file or a folder, whose name can hold anything but a slash. */
export const HOSTILE_NAME = `${FORMULA} ${MARKUP} ${SQL} $& ..\\..\\up${ESCAPES}\r\nX-Set: 1`;

export const hostile = {
  /** Clean and Official Use, so it can go all the way to a deposit and a release. */
  version: "KEN_2016_LFS_V01_M_V02_A_GLD",
  /** Its data file is no Stata file, so its name reaches an error. */
  broken: "KEN_2017_LFS_V01_M_V01_A_GLD",
  /** A variable that no dictionary knows. */
  variable: `=a'b"c\`<i>$\{x}/../d`,
  person: `${FORMULA} ${MARKUP} O'Neil`,
  /** A survey metadata workbook, with a column of the team's own. */
  workbook: stringify([
    ["country", "survey", "survey_extended", "producers_name", "geog_coverage", "data_access_note", HOSTILE],
    ["KEN", "LFS", ...Array(5).fill(HOSTILE)],
  ]),
};

/** Fills `root` with a library that has such text wherever a library can: names, labels, values, README and program. */
export function writeHostileLibrary(root: string) {
  const library = libraryAt(root);
  const { version, broken, variable } = hostile;
  const labelled = { label: HOSTILE + ESCAPES, valueLabels: { 1: HOSTILE + ESCAPES } };
  library.add(version, {
    readme: `${READMES.official}\r\n${HOSTILE} <script>window.ran=1</script>${ESCAPES}\r\n`,
    note: HOSTILE,
    rows: 10,
    header: `<_Survey Title_> ${FORMULA} & "O'Neil" </_Survey Title_>`,
    columns: {
      lstatus: ["byte", 1, labelled],
      subnatid1: ["str", HOSTILE, labelled],
      [variable]: ["byte", 1, labelled],
    },
  });
  const renamed = (path) => renameSync(path, join(dirname(path), HOSTILE_NAME + path.slice(path.lastIndexOf("."))));
  renamed(library.dataFileOf(version));
  renamed(join(library.folderOf(version), "Programs", `${version}_ALL.do`));
  for (const path of [
    `Doc/Questionnaires/${HOSTILE_NAME}.pdf`,
    `Doc/Questionnaires/..\\..\\up.pdf`,
    `Doc/Questionnaires/C:/NUL.pdf`,
    `Doc/${HOSTILE_NAME}/.. /note.txt`,
    `Doc/${HOSTILE_NAME}.csv`,
    `Data/Additional Data/${HOSTILE_NAME}.dta`,
  ])
    library.write(version, path, "Some text.");

  library.add(broken);
  writeFileSync(library.dataFileOf(broken), HOSTILE);
  renamed(library.dataFileOf(broken));
  mkdirSync(join(root, "KEN", HOSTILE_NAME));
  return library;
}
