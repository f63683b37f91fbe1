import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFolderName } from "@/lib/core/names/folder-name";

test.each([
  ["GHA_2015_LFS", "survey"],
  ["GHA_2015_LFS_V02_M", "master"],
  ["GHA_2015_LFS_V02_M_V01_A_GLD", "harmonized"],
  ["GHA_2015_LFS_V02_M_V01_A", "harmonized"],
  ["GHA_2015_LFS_V02_M_V01_A_GMD", "other-collection"],
  ["GHA_2015_LFS_V02_M_V01_A_GLD2", "invalid"],
  ["GHA_2015_LFS_V02_M_V01_A_GLD_old", "invalid"],
  ["GHA_2015_LFS_V02_M_V01_A_GLD (1)", "invalid"],
  ["Copy of GHA_2015_LFS_V02_M_V01_A_GLD", "invalid"],
  ["GHA_2015_LFS_V01_A_GLD", "invalid"],
  ["GHA_2015_V01_M_V01_A_GLD", "invalid"],
  ["GHA_15_LFS_V01_M_V01_A_GLD", "invalid"],
  ["GHA_2015-2012_LFS-Panel_V01_M_V01_A_GLD", "invalid"],
  ["GHA", "invalid"],
])("%s is %s", (name, kind) => {
  expect(parseFolderName(name).kind).toBe(kind);
});

test.each([
  ["THA_2021_LFS-Q2_v01_M_V12_A_GLD", true, { survey: "LFS", quarter: "Q2", master: 1, adaptation: 12 }],
  ["THA_2021_LFS_Q2_V01_M_V01_A_GLD", false, { survey: "LFS", quarter: "Q2", tableName: "tha_2021_lfs_q2" }],
  ["THA_2021_LFS-Q5_V01_M_V01_A_GLD", true, { survey: "LFS-Q5", quarter: null }],
  ["THA_2021_LFS_V1_M_V2_A_GLD", false, { master: 1, adaptation: 2 }],
  ["IDN_2019_Sakernas_v01-ID_M_v02_A_GLD", false, { survey: "SAKERNAS", master: 1, adaptation: 2 }],
  ["GEO_2017-2023_LFS-Panel_V01_M_V01_A_GLD", true, { year: 2017, yearEnd: 2023, panel: true }],
  ["PAK_2018-2019_LFS_V01_M_V01_A_GLD", true, { yearEnd: 2019, panel: false, tableName: "pak_2018_2019_lfs" }],
])("%s is read (standard: %s)", (name, standard, identity) => {
  expect(parseFolderName(name)).toMatchObject({ kind: "harmonized", standard, identity });
});

test("letter case never changes an identity, and a table name is always a plain identifier", () => {
  const names = fc.stringMatching(/^[A-Z]{3}_20\d\d_[A-U]{1,5}([-_][A-U\d]{1,4}){0,2}_V\d\d_M_V\d\d_A_GLD$/);
  fc.assert(
    fc.property(names, fc.infiniteStream(fc.boolean()), (name, lower) => {
      const { identity } = parseFolderName(name);
      const recased = name.replace(/[A-Z]/g, (letter) => (lower.next().value ? letter.toLowerCase() : letter));
      expect(parseFolderName(recased).identity).toEqual(identity);
      expect(identity.tableName).toMatch(/^[a-z]{3}(_[a-z\d]+)+$/);
    }),
    { seed: 1 },
  );
});
