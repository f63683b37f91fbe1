import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSnapshot } from "@/tests/support/delta";
import { aLake, people } from "@/tests/support/lake";

async function stackOfTwo() {
  const { lake, load, stackDir } = aLake();
  const replaced = await load("KEN_2016_LFS_V01", people("a"));
  const kenya = await load("KEN_2016_LFS_V02", people("a", "b"));
  const thailand = await load("THA_2021_LFS-Q2_V01", people("c", "d", "e"));
  const secret = await load("EGY_2018_LFS_V01", people("s"));
  for (const revision of [replaced, kenya, thailand]) await lake.replaceSlot("ouo", revision, [revision]);
  await lake.replaceSlot("all", secret, [secret]);
  const [secretFile] = readSnapshot(stackDir("all")).files;
  const { files } = readSnapshot(stackDir("ouo"));
  return { lake, replaced, kenya, thailand, secret, secretFile, files, dir: stackDir("ouo") };
}

test("counts the live rows by revision and keys, and names the revisions of earlier versions", async () => {
  const { lake, replaced, kenya, thailand } = await stackOfTwo();
  expect(await lake.countStackRows("ouo")).toEqual({
    live: [
      { label: kenya.label, country: "KEN", year: 2016, survey: "LFS", quarter: null, rows: 2 },
      { label: thailand.label, country: "THA", year: 2021, survey: "LFS", quarter: "Q2", rows: 3 },
    ],
    labelsOnDisk: [replaced.label, kenya.label, thailand.label],
    leftovers: [],
    damagedFiles: [],
  });
});

test("goes by what a file holds, not by what the log says of it", async () => {
  const { lake, secret, secretFile, files } = await stackOfTwo();
  copyFileSync(secretFile.localPath, files[0].localPath);
  rmSync(files[1].localPath);
  expect(await lake.countStackRows("ouo")).toMatchObject({
    live: [{ label: secret.label, country: "EGY", rows: 1 }],
    damagedFiles: files.map(({ path }) => path),
  });
});

test("looks into files that no commit names", async () => {
  const { lake, secret, secretFile, dir } = await stackOfTwo();
  copyFileSync(secretFile.localPath, join(dir, "copy.bak"));
  writeFileSync(join(dir, "half.parquet"), "PAR1");
  const count = await lake.countStackRows("ouo");
  expect(count).toMatchObject({ leftovers: ["copy.bak", "half.parquet"], damagedFiles: ["half.parquet"] });
  expect(count.labelsOnDisk).toContain(secret.label);
});
