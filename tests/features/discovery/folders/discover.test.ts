import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { discover } from "@/lib/features/discovery/folders/discover";
import { listingOf, tidy } from "./listing";

const NAME = "GHA_2015_LFS_V01_M_V02_A_GLD";
const KEY = "gha_2015_lfs/1/2";
const SURVEY = "GHA/GHA_2015_LFS";
const HOME = `${SURVEY}/${NAME}`;
const MASTER = `${SURVEY}/GHA_2015_LFS_v01_M`;

const run = (paths, { known = {}, unreadable = [] } = {}) =>
  discover(listingOf(paths, unreadable), new Map(Object.entries(known)));
const pathsOf = (items) => items.map(({ path }) => path);
const codesOf = (items) => items.map(({ code }) => code);
const inHome = (paths) => paths.map((path) => `${HOME}/${path}`);

test("an empty library is not an error", () => {
  expect(run([])).toEqual({ versions: [], skipped: [] });
});

test.each([
  ["the library", HOME],
  ["a country", `GHA_2015_LFS/${NAME}`],
  ["a survey", NAME],
])("the root may be %s", (_, path) => {
  const version = { key: KEY, name: NAME, path, incomplete: false, masterPath: null, warnings: [] };
  expect(run(tidy(path))).toMatchObject({ versions: [version], skipped: [] });
});

test.each([`GHA/GHA_2017_LFS/${NAME}`, `GHA/${NAME}`, `KEN/GHA_2015_LFS/${NAME}`, `${SURVEY}/Old/${NAME}`, NAME])(
  "a version found only at %s is taken, with a warning",
  (path) => {
    const { versions } = run([...tidy(path), `${SURVEY}/`]);
    expect(versions).toMatchObject([{ path, warnings: [{ code: "parent-differs" }] }]);
  },
);

describe("the data file", () => {
  test.each([
    ["_ALL is preferred", [`${NAME}.dta`, `${NAME}_ALL.dta`], `${NAME}_ALL.dta`, ["extra-data-files"]],
    ["the only one is taken", ["final.dta", "notes.txt"], "final.dta", ["file-name-differs"]],
    ["clutter is no rival", ["final.dta", "._final.dta", "~$final.dta"], "final.dta", ["file-name-differs"]],
    ["twins in case are ambiguous", [`${NAME}_ALL.dta`, `${NAME}_all.dta`], null, ["ambiguous-data-file"]],
    ["a subfolder is not searched", [`old/${NAME}_ALL.dta`], null, ["no-data-file"]],
  ])("%s", (_, files, chosen, warnings) => {
    const [version] = run(inHome(["Programs/a.do", ...files.map((file) => `data/harmonized/${file}`)])).versions;
    expect(version.dataFile?.path ?? null).toBe(chosen && `${HOME}/data/harmonized/${chosen}`);
    expect(codesOf(version.warnings)).toEqual(warnings);
  });

  test("a leftover is not taken while the real file is unreadable", () => {
    const [version] = run(inHome(["Data/Harmonized/check.dta"]), { unreadable: [tidy(HOME)[0]] }).versions;
    expect(version).toMatchObject({ dataFile: null, incomplete: true });
  });
});

test.each([
  [["checks.do", `${NAME.toLowerCase()}_all.DO`], `${NAME.toLowerCase()}_all.DO`],
  [["checks.do", `${NAME}.do`], `${NAME}.do`],
  [["harmonize.do", "run.log"], "harmonize.do"],
  [["step1.do", "step2.do"], null],
  [[], null],
])("among %j the program is %s", (files, chosen) => {
  const [version] = run([tidy(HOME)[0], ...inHome(files.map((file) => `Programs/${file}`))]).versions;
  expect(version.program?.path ?? null).toBe(chosen && `${HOME}/Programs/${chosen}`);
  expect(codesOf(version.warnings)).toEqual(chosen ? [] : ["no-program"]);
});

test("READMEs come from anywhere in the version and its own master, but never from Work", () => {
  const counted = [
    ...inHome(["DOCS/Technical/2015/readme.md", "Doc/ReadMe.txt", "Doc/Work/ReadMe.txt", "ReadMe.docx"]),
    `${MASTER}/Data/Original/Where is this data from - ReadMe.txt`,
  ];
  const ignored = [
    ...inHome(["work/ReadMe.txt", "Doc/~$ReadMe.docx", "Doc/Thumbs.db", "Doc/desktop.ini", ".DS_Store"]),
    `${MASTER}/Work/ReadMe.txt`,
    `${SURVEY}/GHA_2015_LFS_V02_M/Doc/ReadMe.txt`,
    `${SURVEY}/GHA_2015_LFS_V01_M_V01_A_I2D2/Doc/ReadMe.txt`,
  ];
  const { versions, skipped } = run([...ignored, ...counted.toReversed()]);
  expect(pathsOf(versions[0].readmes)).toEqual(counted);
  expect(pathsOf(versions[0].files)).toEqual(counted.slice(0, -1));
  expect(versions).toMatchObject([{ masterPath: MASTER }]);
  expect(skipped).toEqual([]);
});

test("a master without files is not named", () => {
  expect(run([...tidy(HOME), `${MASTER}/Doc/`]).versions[0].masterPath).toBeNull();
});

test.each([
  [HOME, true, true],
  [`${HOME}/Doc`, true, true],
  [MASTER, true, true],
  [`${MASTER}/Doc/ReadMe.txt`, true, true],
  [`${HOME}/Work/scratch`, false, false],
  [`${HOME}/Doc/~$ReadMe.docx`, false, false],
  [`${SURVEY}/GHA_2015_LFS_V02_M`, false, true],
  ["KEN", false, true],
])("with %s unreadable, incomplete is %s and listed is %s", (path, incomplete, listed) => {
  const { versions, skipped } = run([`${HOME}/`], { unreadable: [path] });
  expect(versions).toMatchObject([{ incomplete }]);
  const stray = { path, code: "unreadable", reason: expect.stringContaining("permission denied") };
  expect(skipped).toEqual(listed ? [stray] : []);
});

test("a folder that is not understood is listed once, and system folders not at all", () => {
  const { versions, skipped } = run([
    ...tidy(`${HOME} - Copy`),
    ...tidy(`${HOME} (1)/${NAME}`),
    ...tidy(`__MACOSX/${HOME}`),
    "GHA/utilities/ado/a.ado",
    "GHA/notes.txt",
    "KEN/",
    ".git/objects/",
  ]);
  expect(versions).toEqual([]);
  expect(pathsOf(skipped)).toEqual([`${HOME} (1)`, `${HOME} - Copy`, "GHA/utilities"]);
  expect(new Set(codesOf(skipped))).toEqual(new Set(["unrecognised-folder"]));
});

describe("two folders with one key", () => {
  const misfiled = `GHA/GHA_2013_LFS/${NAME}`;
  const twin = `${SURVEY}/GHA_2015_LFS_v1_M_v2_A_GLD`;
  const archived = `Archive/${HOME}`;

  test.each([
    ["its own survey folder wins", [misfiled, HOME], undefined, HOME],
    ["even over a known misfiled one", [misfiled, HOME], misfiled, HOME],
    ["the standard name wins among new equals", [twin, HOME], undefined, HOME],
    ["the documented place wins among new equals", [archived, HOME], undefined, HOME],
    ["the known path stays among equals", [twin, HOME], twin, twin],
    ["a renamed folder is followed", [twin], HOME, twin],
    ["a misfiled folder is followed home", [HOME], misfiled, HOME],
    ["a misfiled folder does not succeed a vanished one", [misfiled], HOME, null],
    ["nor does one at the root", [NAME], HOME, null],
  ])("%s", (_, folders, known, winner) => {
    const { versions, skipped } = run(folders.flatMap(tidy), { known: known ? { [KEY]: known } : {} });
    expect(pathsOf(versions)).toEqual(winner ? [winner] : []);
    expect(pathsOf(skipped)).toEqual(folders.filter((folder) => folder !== winner));
    for (const { path, code, reason } of skipped) {
      expect(code).toBe("duplicate-version");
      expect(reason).toContain(path);
      expect(reason).toContain(winner ?? known);
    }
  });

  test("an equal does not succeed a known folder that is only out of sight", () => {
    const { versions, skipped } = run(tidy(archived), { known: { [KEY]: HOME }, unreadable: ["GHA"] });
    expect(versions).toEqual([]);
    expect(codesOf(skipped)).toEqual(["duplicate-version", "unreadable"]);
  });
});

describe("two surveys with one table name", () => {
  const hyphen = "TZA/TZA_2014_ILFS-ZNZ/TZA_2014_ILFS-ZNZ_V01_M_V01_A_GLD";
  const underscore = "TZA/TZA_2014_ILFS_ZNZ/TZA_2014_ILFS_ZNZ_V01_M_V02_A_GLD";
  const known = { "tza_2014_ilfs_znz/1/2": underscore };

  test.each([
    ["the standard name gets the table", [hyphen, underscore], {}, [hyphen], underscore],
    ["the known survey keeps it", [hyphen, underscore], known, [underscore], hyphen],
    ["even when its folders have vanished", [hyphen], known, [], hyphen],
  ])("%s", (_, folders, known, taken, stray) => {
    const { versions, skipped } = run(folders.flatMap(tidy), { known });
    expect(pathsOf(versions)).toEqual(taken);
    expect(skipped).toMatchObject([{ path: stray, code: "table-name-taken" }]);
  });
});

test("the listing's order changes nothing, no key is taken twice, and a second run agrees with the first", () => {
  const path = fc
    .tuple(
      fc.constantFrom("", "GHA/", "Archive/GHA/"),
      fc.constantFrom("", "GHA_2015_LFS/", "GHA_2015_LFS-A/", "GHA_2015_LFS_A/"),
      fc.constantFrom("GHA_2015_LFS", "gha_2015_lfs", "GHA_2015_LFS-A", "GHA_2015_LFS_A"),
      fc.constantFrom("_V01_M", "_V01_M_V01_A_GLD", "_V1_M_V1_A", "_V01_M_V02_A_GLD", "_V01_M_V02_A_GLD - Copy"),
      fc.constantFrom("/", "/Doc/ReadMe.txt", "/Data/Harmonized/a.dta", "/Data/Harmonized/b.dta", "/Programs/a.do"),
    )
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.uniqueArray(path, { maxLength: 30, size: "max" }), (paths) => {
      const first = run(paths);
      const known = Object.fromEntries(first.versions.map(({ key, path }) => [key, path]));
      expect(Object.keys(known)).toHaveLength(first.versions.length);
      expect(run(paths.toReversed())).toEqual(first);
      const second = run(paths, { known });
      expect(second.versions).toEqual(first.versions);
      expect(pathsOf(second.skipped)).toEqual(pathsOf(first.skipped));
    }),
    { seed: 1 },
  );
});
