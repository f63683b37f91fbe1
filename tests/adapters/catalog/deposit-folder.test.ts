import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { depositFolder } from "@/lib/adapters/catalog/deposit-folder";
import { listFiles } from "@/lib/base/disk";
import { scratch } from "@/tests/support/scratch";
import { aFile, anAdapterState, anAttempt, aStudy, DATA } from "./a-study";
import { catalogContract } from "./contract";

const depositsIn = (dataDir) => depositFolder(dataDir, anAdapterState(), async () => []);

describe("the contract", () => catalogContract(() => depositsIn(scratch())));

async function deposited() {
  const [dataDir, study] = [scratch(), aStudy()];
  const catalog = depositsIn(dataDir);
  await catalog.publish(study, anAttempt());
  return { dataDir, study, catalog, folder: join(dataDir, "catalog", study.idno) };
}

test("a study is its record, its dictionary, its files and a manifest, and withdrawal leaves none of them", async () => {
  const { dataDir, study, catalog, folder } = await deposited();
  const names = ["README.txt", `${study.idno}.json`, "dictionary.json", "manifest.json", "survey.dta"];
  expect(readdirSync(folder).sort()).toEqual(names);
  expect(readFileSync(join(folder, `${study.idno}.json`), "utf8")).toBe(study.record);
  expect(JSON.parse(readFileSync(join(folder, "dictionary.json"), "utf8"))).toEqual(study.dictionary);

  await catalog.withdraw(study.idno, anAttempt());
  expect(await listFiles(dataDir)).toEqual([]);
});

test("a quick look sees a file's size, and only a full one its bytes", async () => {
  const { study, catalog, folder } = await deposited();
  const differences = async (look) => (await catalog.readBack(study, look)).differences;
  writeFileSync(join(folder, DATA.fileName), "x".repeat(DATA.size));
  expect(await differences("quick")).toEqual([]);
  expect(await differences("full")).toEqual(["survey.dta differs from what was signed."]);

  writeFileSync(join(folder, DATA.fileName), "x");
  writeFileSync(join(folder, "manifest.json"), "{");
  expect(await differences("quick")).toEqual([
    "manifest.json differs from what was signed.",
    "survey.dta differs from what was signed.",
  ]);
});

test("a link in a deposit's place, or in a file's, does not count, and nothing is written or deleted through it", async () => {
  const { study, catalog, folder } = await deposited();
  const outside = scratch();
  for (const path of [join(folder, DATA.fileName), folder]) {
    const moved = join(outside, path === folder ? "study" : "data");
    renameSync(path, moved);
    symlinkSync(moved, path);
    expect((await catalog.readBack(study, "full")).differences.join()).toContain(DATA.fileName);
  }
  const before = await listFiles(outside);
  await catalog.publish(aStudy({ files: [aFile("other.txt", "doc/tec", "Other")] }), anAttempt());
  await catalog.withdraw(study.idno, anAttempt());
  symlinkSync(join(outside, "study"), folder);
  await catalog.withdraw(study.idno, anAttempt());
  expect([await listFiles(outside), await catalog.lookUp(study.idno)]).toEqual([before, null]);
});

test("a folder that somebody made after our attempt failed is neither overwritten nor withdrawn, unlike our own", async () => {
  const { study, catalog, folder } = await deposited();
  const first = () => anAttempt({ isFirst: true });
  await catalog.publish(study, first());
  expect(await catalog.withdraw(study.idno, first())).toBe("removed");

  mkdirSync(folder);
  writeFileSync(join(folder, "theirs.txt"), "Their notes");
  await expect(catalog.publish(study, first())).rejects.toMatchObject({ code: "STUDY_NOT_OURS" });
  expect(await catalog.withdraw(study.idno, first())).toBe("left somebody else's");
  expect(readdirSync(folder)).toEqual(["theirs.txt"]);
});

test("a file cannot take the name of the manifest", async () => {
  const study = aStudy({ files: [aFile("manifest.json", "doc/tec", "{}")] });
  await expect(depositsIn(scratch()).assertAcceptable(study)).rejects.toThrow("manifest.json");
});

test("the probe reports a folder that cannot be written", async () => {
  const dataDir = scratch();
  writeFileSync(join(dataDir, "catalog"), "");
  expect(await depositsIn(dataDir).probe()).toMatchObject([{ ok: false }]);
});
