import { appendFileSync, mkdtempSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { convert } from "@/lib/adapters/lake/survey/conversion";
import { folderLibrary } from "@/lib/adapters/library/folder/folder-library";
import { readChangeNote } from "@/lib/features/discovery/evidence/change-note";
import { readReadme } from "@/lib/features/discovery/evidence/readme";
import { discover } from "@/lib/features/discovery/folders/discover";
import { readEvidence } from "@/lib/features/discovery/read-evidence";
import { StataFile } from "@/lib/formats/stata/stata-file";
import { dta, dtaParts } from "@/tests/support/dta";
import { libraryAt, named } from "@/tests/support/library";
import { refuseIfTold, times, type Limit } from "./limit";

const MIB = 1 << 20;
const VERSION = "KEN/KEN_2016_LFS/KEN_2016_LFS_V01_M_V01_A_GLD";

/** Into the working directory. `hole` is a run of zero bytes between the two parts. */
function converted(before: Buffer, hole = 0, after = Buffer.alloc(0)) {
  const dir = mkdtempSync("stata-");
  const path = join(dir, "a.dta");
  writeFileSync(path, before);
  truncateSync(path, before.length + hole);
  appendFileSync(path, after);
  return StataFile.read(path, "a.dta", (file) => convert(file, dir, () => {}));
}

function withVariables(count) {
  const file = dta({ release: 119, variables: [{ name: "x", type: "byte" }] });
  file.writeUInt32LE(count, file.indexOf("<K>") + 3);
  return converted(file);
}

function withRowOf(bytes) {
  const widths = [...Array(Math.floor(bytes / 2045)).fill(2045), bytes % 2045];
  const variables = widths.map((width, index) => ({ name: `v${index}`, type: `str${width}` }));
  const { before, after } = dtaParts({ variables, blankRows: 1 });
  return converted(before, bytes, after);
}

/** A table counts once for each of the 512 variables that use it. Its name, and each label, count 16 bytes more. */
function withLabelsOf(bytes) {
  const variables = times(512, (index) => ({ name: `v${index}`, type: "byte", valueLabels: "a", values: [1] }));
  const rest = bytes - 512 * (32_750 + 16) - 2 * 17 - 16;
  return converted(dta({ variables, valueLabels: { a: { 1: "x".repeat(32_750) }, b: { 1: "x".repeat(rest) } } }));
}

function discovered(path) {
  const { skipped } = discover({ folders: [path], files: [], unreadable: [] }, new Map());
  refuseIfTold(skipped[0]?.reason);
}

/** Of a version whose folder has these files. */
async function evidenceOf(files: string[][]) {
  const { root, write } = libraryAt(resolve(mkdtempSync("library-")));
  for (const [path, text] of files) write(named("KEN_2016_LFS"), path, text);
  const library = folderLibrary(root);
  return (await readEvidence(library, discover(await library.list(), new Map()).versions[0], null)).evidence;
}

/** The last is the one that restricts. */
async function withReadmes(count) {
  const files = times(count, (n) => [`Doc/${100 + n} readme.txt`, n < count - 1 ? "Unzip it." : "Confidential"]);
  const { parsed, readmes } = await evidenceOf(files);
  refuseIfTold(readmes.at(-1).text ? undefined : `It is not shown, and reads ${parsed}.`);
}

async function withNoteEndingAt(bytes) {
  const program = "<_Version Control_>\nRévisé 1".padStart(bytes - 2, "* Some code\n");
  const { changeNote } = await evidenceOf([["Programs/a.do", `${program}\n</_Version Control_>`]]);
  refuseIfTold(changeNote === "Révisé 1" ? undefined : `It is read as far as "${changeNote}".`);
}

export const libraryLimits: Limit[] = [
  {
    what: "variables",
    edge: 120_000,
    attempt: withVariables,
    says: /more than 120,000 variables.* Drop or shorten/,
    onlyPast: true,
  },
  { what: "bytes of a row", edge: 32 * MIB, attempt: withRowOf, says: /rows of more than 32 MiB.* Drop or shorten/ },
  {
    what: "bytes of a row's long strings",
    edge: 32 * MIB,
    attempt: (bytes) =>
      converted(dta({ variables: [{ name: "x", type: "strL", values: [Buffer.alloc(bytes, "x")] }] })),
    says: /more than 32 MiB of long strings.* Drop or shorten/,
  },
  {
    what: "bytes of value labels",
    edge: 16 * MIB,
    attempt: withLabelsOf,
    says: /more than 16 MiB of value labels.* Drop or shorten/,
  },
  {
    what: "bytes of a README",
    edge: 256 * 1024,
    attempt(bytes) {
      const text = "Classification: OUO\n\n".padEnd(bytes, "Not confidential. ");
      const { classification, rule } = readReadme("ReadMe.txt", Buffer.from(text)).reading;
      refuseIfTold(classification === "Official Use" ? undefined : rule);
    },
    says: /too large to be read here; open it in the library/,
  },
  { what: "READMEs shown", edge: 50, attempt: withReadmes, says: /not shown, and reads Confidential/ },
  { what: "bytes of a program that are read", edge: MIB, attempt: withNoteEndingAt, says: /as far as "Révisé"/ },
  {
    what: "characters of a change note",
    edge: 5_000,
    attempt(length) {
      const program = `<_Version Control_>\n* Date: 2024-01-31 - ${"x".repeat(length)}\n</_Version Control_>`;
      refuseIfTold(readChangeNote(program, { master: 1, adaptation: 2 }).warnings[0]?.message);
    },
    says: /more than 5,000 characters.* Shorten it/,
  },
  {
    what: "characters of a path, two to a folder",
    edge: 600,
    attempt: (length) => discovered(`${VERSION}/Doc`.padEnd(length - 1, "/a") + "a"),
    says: /more than 600 characters, and must be shortened/,
  },
  {
    what: "characters of a survey's name",
    edge: 60,
    attempt: (length) => discovered(`KEN/KEN_2016_${"X".repeat(length)}_V01_M_V01_A_GLD`),
    says: /is not named like.* Rename it/,
  },
];
