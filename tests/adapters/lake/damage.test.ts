import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { dictionaryOf } from "@/lib/core/dictionary/dictionary";
import { editLoggedFiles, flipBitOf, readParquet, readSnapshot } from "@/tests/support/delta";
import { anExportingLake, readPart, smallDictionary } from "@/tests/support/export";
import { people } from "@/tests/support/lake";

const WEIGHT = 1234.5678;

async function aStackedSurvey() {
  const made = anExportingLake();
  const weights = { name: "weight", type: "double", values: [WEIGHT, 2] };
  const ken = await made.stacked("KEN_2016_LFS_V01", [...people("a", "b"), weights]);
  const forgetHashes = () => {
    for (const stack of ["all", "ouo"]) editLoggedFiles(made.stackDir(stack), ({ tags }) => delete tags["gld.sha256"]);
  };
  return { ...made, ken, forgetHashes, path: readSnapshot(made.stackDir("all")).files[0].localPath };
}

test.each(["kept", "never logged"])(
  "with its hash %s, a file with any bit flipped is refused, and repaired",
  async (hash) => {
    const { lake, exported, forgetHashes, ken, path } = await aStackedSurvey();
    if (hash !== "kept") forgetHashes();
    const written = readFileSync(path);
    await fc.assert(
      fc.asyncProperty(fc.nat(written.length - 1), fc.nat(7), async (at, bit) => {
        writeFileSync(path, Buffer.from(written).fill(written[at] ^ (1 << bit), at, at + 1));
        await expect(exported({ stack: "all" })).rejects.toMatchObject({ code: "STACK_FILE_DAMAGED" });
        expect((await lake.countStackRows("all")).damagedFiles).toHaveLength(1);
        await lake.repair(ken);
        expect([readFileSync(path), await lake.damagedAmong([ken.label])]).toEqual([written, []]);
      }),
      { seed: 1, numRuns: 40 },
    );
  },
);

test("a file that is damaged while the export is under way leaves no part", async () => {
  const { lake, exported, exportsDir, ken, path } = await aStackedSurvey();
  let calls = 0;
  const beforeKeep = async () => void (calls++ === 0 && flipBitOf(path, WEIGHT));
  await expect(exported({}, { beforeKeep })).rejects.toMatchObject({ code: "STACK_FILE_DAMAGED" });
  expect(await lake.damagedAmong([ken.label, "other"])).toEqual([ken.label]);
  expect(() => rmSync(join(exportsDir(), "parts"), { recursive: true })).toThrow("ENOENT");
});

test("a file with no hash that is encoded in another way is compared with its source by its values", async () => {
  const { lake, forgetHashes, stackDir, path } = await aStackedSurvey();
  forgetHashes();
  const rows = await readParquet(path);
  const columnData = Object.keys(rows[0]).map((name) => ({ name, data: rows.map((row) => row[name]) }));
  const bytes = new Uint8Array(parquetWriteBuffer({ columnData }));
  rmSync(path);
  writeFileSync(path, bytes);
  editLoggedFiles(stackDir("all"), (add) => (add.size = bytes.length));
  expect((await lake.countStackRows("all")).damagedFiles).toEqual([]);

  flipBitOf(path, WEIGHT);
  expect((await lake.countStackRows("all")).damagedFiles).toHaveLength(1);
});

test("parts that were made while a damaged file had no hash go when the damage is found", async () => {
  const { lake, exported, bytesOf, forgetHashes, ken, path } = await aStackedSurvey();
  const [part] = await exported();
  forgetHashes();
  flipBitOf(path, WEIGHT);
  await lake.replaceSlot("ouo", ken, [ken]);
  await expect(bytesOf(part)).rejects.toMatchObject({ code: "EXPORT_GONE" });
});

test.each(["kept", "never logged"])("history of an earlier dictionary is repaired, with its hash %s", async (hash) => {
  const { request, forgetHashes, dataDir, ken, path } = await aStackedSurvey();
  const past = await request({ stack: "all" });
  const written = readFileSync(path);
  if (hash !== "kept") forgetHashes();
  const later = anExportingLake(dictionaryOf(smallDictionary.columns.filter(({ name }) => name !== "weight")), dataDir);
  await later.lake.replaceSlot("all", ken, [ken]);
  const [part] = await later.exportOf(past);
  expect(readPart(await later.bytesOf(part, "all")).text).toContain(`${WEIGHT}`);

  flipBitOf(path, WEIGHT);
  await expect(later.exportOf(past)).rejects.toMatchObject({ code: "STACK_FILE_DAMAGED" });
  await later.lake.repair(ken);
  expect(readFileSync(path)).toEqual(written);
});

test("a damaged file stays, and stays noted, while nothing is left to make it from", async () => {
  const { lake, tableDir, ken, path } = await aStackedSurvey();
  for (const file of [path, readSnapshot(tableDir(ken.table)).files[0].localPath]) flipBitOf(file, WEIGHT);
  await expect(lake.repair(ken)).rejects.toMatchObject({ code: "REVISION_FILES_DAMAGED" });
  expect([(await readParquet(path)).length, await lake.damagedAmong([ken.label])]).toEqual([2, [ken.label]]);
});
