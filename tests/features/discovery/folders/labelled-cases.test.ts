import { posix } from "node:path";
import { expect, test } from "vitest";
import { parseFolderName } from "@/lib/core/names/folder-name";
import { discover } from "@/lib/features/discovery/folders/discover";
import { cases } from "@/tests/features/discovery/cases/names.json";
import { listingOf } from "./listing";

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
