import { copyFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withDatabase } from "@/tests/support/database";
import { editLoggedFiles, flipBitOf, readSnapshot } from "@/tests/support/delta";
import { filesUnder } from "@/tests/support/lake";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";
import { csvRows } from "@/tests/support/zip";

const database = withDatabase();
const [KENYA, THAILAND] = [named("KEN_2016_LFS"), named("THA_2021_LFS-Q2")];
const TABLE = "ken_2016_lfs";
const WEIGHT = 1234.5678;
const SOUND = [WEIGHT, WEIGHT, WEIGHT];

async function stacked() {
  const world = makeWorld(database);
  world.library.add(KENYA, { columns: { weight: ["double", WEIGHT] } });
  world.library.add(THAILAND);
  await world.takeIn();
  return world;
}

const fileOf = (world, table, version?) =>
  readSnapshot(world.tableDir(table), version).files.find(({ tags }) => tags["gld.revision"].startsWith(KENYA))
    .localPath;
const damage = (world, table) => flipBitOf(fileOf(world, table), WEIGHT);
const kenyan = (rows) => rows.filter(({ pid }) => pid.startsWith(KENYA)).map(({ weight }) => Number(weight));
const weightsIn = (dir) =>
  kenyan(csvRows(filesUnder(dir).flatMap((path) => (path.endsWith(".zip") ? [readFileSync(join(dir, path))] : []))));
const draftOf = async (world, stack) => (await world.releaseOf(stack)).publication;

async function publishDraft(world, stack) {
  const { id, digest } = await draftOf(world, stack);
  await world.act("signOff", { id, digest });
  await world.act("publish", { id, digest });
  return weightsIn((await draftOf(world, stack)).location);
}

async function rebuild(world, id) {
  await world.act("rebuildRelease", { id });
  const { rebuilt } = await world.db.release.findUnique({ where: { id } });
  return rebuilt && weightsIn(rebuilt.location);
}

async function replaceKenya(world) {
  world.library.add(named("KEN_2016_LFS", 2));
  await world.takeIn();
}

async function expectMended(world) {
  expect(await world.sync()).toMatchObject({ status: "SUCCEEDED" });
  expect(await world.faults()).toEqual([]);
}

/** As stacks were before their logs held hashes. */
function forgetHashes(world) {
  for (const stack of ["all", "ouo"]) editLoggedFiles(world.tableDir(stack), ({ tags }) => delete tags["gld.sha256"]);
}

describe.each([
  ["with its hash in the log", () => {}],
  ["written before logs held hashes", forgetHashes],
])("one flipped bit in a stack's file %s", (_, prepare) => {
  test("fails verify, and the next daily job mends both stacks", async () => {
    const world = await stacked();
    prepare(world);
    expect(await world.faults()).toEqual([]);
    damage(world, "ouo");
    expect(kenyan(await world.rows("all"))).not.toEqual(SOUND);
    expect(await world.faults()).toMatchObject([
      { message: expect.stringMatching(/^All stack: .*KEN.* is missing or damaged/) },
      { message: expect.stringMatching(/^Official Use stack: .*KEN.* is missing or damaged/) },
    ]);

    await expectMended(world);
    expect([kenyan(await world.rows("all")), kenyan(await world.rows("ouo"))]).toEqual([SOUND, SOUND]);
  });

  test.each(["ouo", "all"])("blocks the %s draft, which goes on after the next daily job", async (stack) => {
    const world = await stacked();
    prepare(world);
    damage(world, stack);
    expect(await world.draftRelease(stack)).toMatchObject({ digest: null, problem: expect.stringMatching(/damaged/) });

    await expectMended(world);
    expect(await publishDraft(world, stack)).toEqual(SOUND);
  });

  test("stops the rebuild of a past release until the next daily job has mended the history", async () => {
    const world = await stacked();
    const { id } = await world.release("ouo");
    const [past, { version }] = [fileOf(world, "all"), readSnapshot(world.tableDir("all"))];
    await replaceKenya(world);
    prepare(world);
    flipBitOf(past, WEIGHT);
    expect(await rebuild(world, id)).toBeNull();

    await expectMended(world);
    expect(await rebuild(world, id)).toEqual(SOUND);
    expect(kenyan(await world.rows("all", version))).toEqual(SOUND);
  });
});

test("the first daily job compares files that have no hash with their source, and logs the hashes", async () => {
  const world = await stacked();
  forgetHashes(world);
  damage(world, "all");
  await expectMended(world);
  for (const stack of ["all", "ouo"]) {
    expect(kenyan(await world.rows(stack))).toEqual(SOUND);
    expect(readSnapshot(world.tableDir(stack)).files.map(({ tags }) => tags["gld.sha256"]?.length)).toEqual([64, 64]);
  }
  const events = await world.db.auditEvent.findMany({ where: { type: "stack.changed", subject: THAILAND } });
  expect(events).toHaveLength(2);
});

test("a day with nothing found, before or after mending, reads no data file", async () => {
  const world = await stacked();
  damage(world, "all");
  await world.faults();
  await expectMended(world);

  // Whatever read one of these would find it damaged, and would fail or write it again.
  const paths = filesUnder(world.dataDir)
    .filter((path) => /^(cache|lake\/(ken|tha|gld_harmonized)).*parquet$/.test(path))
    .map((path) => join(world.dataDir, path));
  for (const path of paths) writeFileSync(path, readFileSync(path).fill(0));
  expect(await world.sync()).toMatchObject({ status: "SUCCEEDED", outcome: "2 versions: nothing changed." });
  expect(await world.db.run.count({ where: { status: { not: "SUCCEEDED" } } })).toBe(0);
  expect(paths.filter((path) => readFileSync(path).some(Boolean))).toEqual([]);
});

test("an exported draft goes on after its file in the Official Use stack has been replaced", async () => {
  const world = await stacked();
  await world.draftRelease("ouo");
  damage(world, "ouo");
  await world.faults();
  await expectMended(world);
  expect(await publishDraft(world, "ouo")).toEqual(SOUND);
});

test("a past release is rebuilt from the survey table when its file has gone from the history", async () => {
  const world = await stacked();
  const { id } = await world.release("all");
  const past = fileOf(world, "all");
  await replaceKenya(world);
  for (const path of [past, join(world.dataDir, "cache"), join(world.dataDir, "lake/_exports")])
    rmSync(path, { recursive: true });
  expect(await rebuild(world, id)).toEqual(SOUND);
});

test("mending brings no restricted row back under the Official Use stack", async () => {
  const world = await stacked();
  damage(world, "ouo");
  await world.faults();
  await world.act("restrict", { surveyId: TABLE, scope: "survey", reason: "The office asked" });
  await expectMended(world);
  expect(await world.marksOnDisk("ouo")).toEqual([THAILAND]);
});

describe("a survey table", () => {
  const approvals = (world) =>
    world.db.revision.findMany({ select: { id: true, approvedAt: true, decided: true }, orderBy: { id: "asc" } });

  test.each([
    ["has a flipped bit", (world) => damage(world, TABLE)],
    ["has lost its file", (world) => rmSync(fileOf(world, TABLE))],
    ["is gone", (world) => rmSync(world.tableDir(TABLE), { recursive: true })],
    ["is damaged along with the stacks", (world) => [TABLE, "all"].map((table) => damage(world, table))],
  ])("that %s fails verify, and is read again from the library with its approval kept", async (_, harm) => {
    const world = await stacked();
    const before = await approvals(world);
    harm(world);
    expect(await world.faults()).toContainEqual({ rule: "convergence", message: expect.stringContaining(TABLE) });

    await expectMended(world);
    expect(await approvals(world)).toEqual(before);
    for (const table of [TABLE, "all", "ouo"]) expect(kenyan(await world.rows(table))).toEqual(SOUND);
  });

  test("that is damaged is not stacked, and the next daily job mends it and stacks it", async () => {
    const world = makeWorld(database);
    world.library.add(KENYA, { columns: { weight: ["double", WEIGHT] } });
    await world.sync();
    damage(world, TABLE);
    rmSync(join(world.dataDir, "cache"), { recursive: true });
    await world.takeIn();
    expect(await world.stacks()).toEqual({ all: {}, ouo: {} });

    await expectMended(world);
    expect(kenyan(await world.rows("ouo"))).toEqual(SOUND);
  });

  test("whose data file has left the library fails the daily job until a copy is put back", async () => {
    const world = await stacked();
    world.library.writeData(KENYA, { mark: "other" });
    await world.sync();
    const [path, copy] = [fileOf(world, TABLE, 0), join(world.dataDir, "copy")];
    copyFileSync(path, copy);
    flipBitOf(path, WEIGHT);
    await world.faults();
    expect(await world.sync()).toMatchObject({ outcome: expect.stringContaining("1 failed") });

    renameSync(copy, path);
    await expectMended(world);
  });
});

test("a stored part that still unzips but is not as written fails verify, and the daily job makes it again", async () => {
  const world = await stacked();
  await world.draftRelease("ouo");
  const parts = join(world.dataDir, "lake/_exports/ouo/parts");
  const zip = join(parts, readdirSync(parts)[0], "part.zip");
  // The time of day in the zip's first header, which no checksum covers.
  writeFileSync(zip, readFileSync(zip).fill(1, 10, 11));
  expect(await world.faults()).toMatchObject([{ message: expect.stringContaining("part.zip is missing or damaged") }]);

  await expectMended(world);
  expect(await publishDraft(world, "ouo")).toEqual(SOUND);
});
