import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sha256 } from "@/lib/base/digest";
import { readChangeNote } from "@/lib/features/discovery/evidence/change-note";
import { combineReadings } from "@/lib/features/discovery/evidence/classification";
import { readReadme } from "@/lib/features/discovery/evidence/readme";
import { discover } from "@/lib/features/discovery/folders/discover";
import { writeSampleLibrary } from "@/lib/sample/sample-library";
import { listingOf } from "@/tests/features/discovery/folders/listing";
import { scratch } from "@/tests/support/scratch";

const dir = mkdtempSync(join(tmpdir(), "gld-test-"));
const pathsIn = (root) =>
  readdirSync(root, { recursive: true })
    .filter((path) => statSync(join(root, path)).isFile())
    .sort();
const bytesOf = ({ path }) => readFileSync(join(dir, path));
let versions, skipped;

beforeAll(async () => {
  await writeSampleLibrary(dir);
  ({ versions, skipped } = discover(listingOf(pathsIn(dir)), new Map()));
});
afterAll(() => rmSync(dir, { recursive: true }));

test("it is the same bytes every time", async () => {
  const again = scratch();
  await writeSampleLibrary(again);
  const hashes = (root) => pathsIn(root).map((path) => [path, sha256(readFileSync(join(root, path)))]);
  expect(hashes(again)).toEqual(hashes(dir));
});

test("every file says that it is synthetic", () => {
  expect(pathsIn(dir).filter((path) => !/synthetic/i.test(bytesOf({ path }).toString()))).toEqual([]);
});

test("discovery finds tidy versions, one master and one copied folder", () => {
  expect(versions).toHaveLength(41);
  expect(versions.flatMap(({ warnings }) => warnings)).toEqual([]);
  expect(versions.filter(({ masterPath }) => masterPath)).toHaveLength(1);
  expect(skipped).toMatchObject([{ path: expect.stringMatching(/ - Copy$/) }]);
});

test("all but five versions have a plain Official Use form", () => {
  const readings = versions.map(({ name, readmes }) => {
    const { classification, basis } = combineReadings(
      readmes.map((file) => readReadme(file.path, bytesOf(file)).reading),
    );
    return `${name}: ${classification}, ${basis}`;
  });
  expect(readings.filter((reading) => !reading.endsWith("Official Use, field"))).toEqual([
    "EGY_2018_LFS_V01_M_V01_A_GLD: Confidential, field",
    "EGY_2019_LFS_V01_M_V01_A_GLD: Confidential, field",
    "GHA_2015_LFS_V01_M_V01_A_GLD: Official Use, prose",
    "KEN_2019_LFS_V01_M_V01_A_GLD: null, unfilled",
    "NPL_2014_LFS_V01_M_V01_A_GLD: null, unrecognised",
  ]);
});

test("every later version, and no first one, has a change note", () => {
  for (const { program, identity } of versions) {
    const { note, warnings } = readChangeNote(bytesOf(program).toString(), identity);
    expect([note !== null, warnings]).toEqual([identity.master + identity.adaptation > 2, []]);
  }
});
