import { posix } from "node:path";
import type { Warning } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import type { LibraryFile } from "@/lib/core/library-file";
import { versionNumbersIn, type VersionIdentity } from "@/lib/core/names/folder-name";

export type VersionContents = {
  name: string;
  path: string;
  identity: VersionIdentity;
  files: LibraryFile[];
  /** Paths under the folder that could not be looked into. */
  unreadable: string[];
};

type Choice = { file: LibraryFile | null; warnings: Warning[] };

const DATA_FILE = /^data\/harmoni[sz]ed\/[^/]+\.dta$/i;
const PROGRAM = /^programs?\/[^/]+\.do$/i;

const nameOf = (path: string): string => posix.basename(path);
const namesOf = (paths: string[]): string => listed(paths.map(nameOf));
const none = (code: string, message: string): Choice => ({ file: null, warnings: [{ code, message }] });

export function chooseDataFile(version: VersionContents): Choice {
  const { file, others, named } = choose(version, DATA_FILE);
  const expected = `${version.name}_ALL.dta`;
  if (file) {
    const warnings = named ? [] : [misnamed(nameOf(file.path), version)];
    if (others.length > 0) {
      warnings.push({ code: "extra-data-files", message: `Data/Harmonized also holds ${namesOf(others)}, not read.` });
    }
    return { file, warnings };
  }
  if (others.length > 1) {
    const message = `Data/Harmonized holds ${namesOf(others)}, so none is read. Keep one, named ${expected}.`;
    return none("ambiguous-data-file", message);
  }
  const misplaced = version.files.find(({ path }) => namedAfter(version.name, path) > 0 && /\.dta$/i.test(path));
  const nextStep = misplaced ? `Move ${misplaced.path} there.` : `Save the data there as ${expected}.`;
  return none("no-data-file", `No Stata file was found in Data/Harmonized. ${nextStep}`);
}

export function chooseProgram(version: VersionContents): Choice {
  const { file, others } = choose(version, PROGRAM);
  if (file) return { file, warnings: [] };
  const found = others.length > 1 ? `Programs holds ${namesOf(others)}` : "No do-file was found in Programs";
  return none("no-program", `${found}, so there is no change note. Name the program ${version.name}_ALL.do.`);
}

/** The one file best named after the folder, or else the only one. `others` are the skipped paths. */
function choose(version: VersionContents, place: RegExp): { file?: LibraryFile; others: string[]; named: boolean } {
  // An unreadable file stays a candidate, or an old file beside it would be taken instead.
  const paths = [...version.files.map(({ path }) => path), ...version.unreadable].filter((path) =>
    place.test(path.slice(version.path.length + 1)),
  );
  const closest = paths.reduce((most, path) => Math.max(most, namedAfter(version.name, path)), 0);
  const best = paths.filter((path) => namedAfter(version.name, path) === closest);
  const chosen = best.length === 1 ? best[0] : undefined;
  return {
    file: version.files.find(({ path }) => path === chosen),
    others: paths.filter((path) => path !== chosen),
    named: closest > 0,
  };
}

/** 2 for `<folder>_ALL`, 1 for `<folder>`, 0 for any other name. */
function namedAfter(folderName: string, path: string): number {
  const stem = posix.parse(path).name.toUpperCase();
  return ["", "_ALL"].findIndex((suffix) => stem === folderName.toUpperCase() + suffix) + 1;
}

function misnamed(fileName: string, { identity }: VersionContents): Warning {
  const numbers = versionNumbersIn(fileName);
  return numbers && (numbers.master !== identity.master || numbers.adaptation !== identity.adaptation)
    ? { code: "file-version-differs", message: `The data file, ${fileName}, is numbered unlike its folder.` }
    : { code: "file-name-differs", message: `The data file, ${fileName}, is not named after its folder.` };
}
