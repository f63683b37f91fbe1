import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { parseFolderName } from "@/lib/core/names/folder-name";
import { discover } from "@/lib/features/discovery/folders/discover";
import { describeWith, shared } from "@/tests/support/outside";
import { listingOf, tidy } from "./listing";

describeWith(["shared"], "GLD's names", () => {
  const { cases } = JSON.parse(readFileSync(shared("gld/cases/names.json"), "utf8"));

  test.each(cases)("model-labelled case $id", ({ input, expected }) => {
    const folder = `${input.surveyFolder.slice(0, 3)}/${input.surveyFolder}/${input.versionFolder}`;
    const data = input.harmonizedFiles.map((file) => `${folder}/Data/Harmonized/${file}`);
    const { versions, skipped } = discover(listingOf([`${folder}/Programs/harmonize.do`, ...data]), new Map());
    const { kind, identity } = parseFolderName(input.versionFolder);
    const { master, adaptation = null, ...survey } = identity ?? {};
    const [version] = versions;

    expect({
      kind,
      ...(identity && { ...survey, masterVersion: master, adaptationVersion: adaptation }),
      ...(version && { dataFile: version.dataFile && posix.basename(version.dataFile.path) }),
      warnings: [...(version?.warnings ?? []), ...skipped].map(({ code }) => code),
    }).toEqual(expected);
  });

  test("every real folder is a version or a master, but the misfiled one", () => {
    const folders = readFileSync(shared("gld/version-folders.txt"), "utf8").trim().split("\n");
    const { versions, skipped } = discover(listingOf(folders.flatMap(tidy)), new Map());
    expect(versions).toHaveLength(2046);
    expect(versions.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(versions.filter(({ identity }) => identity.panel)).toHaveLength(4);
    expect(versions.filter(({ identity }) => identity.quarter)).toHaveLength(460);
    expect(skipped).toMatchObject([{ path: "PAK/PAK_2012_LFS/PAK_2010_LFS_V01_M_V04_A_GLD" }]);
  });
});
