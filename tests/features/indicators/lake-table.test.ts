import { appendFileSync, copyFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { awaitingPurge } from "@/lib/features/restriction/purge";
import { withDatabase } from "@/tests/support/database";
import { readParquet } from "@/tests/support/delta";
import { dataFilesUnder } from "@/tests/support/lake";
import { named } from "@/tests/support/library";
import { makeRestorable } from "@/tests/support/restorable";
import { crash, interrupt, makeWorld } from "@/tests/support/world";
import { survey } from "./people";

const database = withDatabase();
const TABLE = "gld_indicators";
const [KENYA, THAILAND, EGYPT] = ["KEN_2016_LFS", "THA_2021_LFS-Q2", "EGY_2018_LFS"].map((name) => named(name));

const versionsIn = (rows) => [...new Set(rows.map(({ gld_revision }) => gld_revision.split("@")[0]))].sort();

/** The table holds these, like the stack, and no file of it holds another. */
async function expectOnly(world, names) {
  const dir = world.tableDir(TABLE);
  const files = await Promise.all(dataFilesUnder(dir).map((path) => readParquet(`${dir}/${path}`, "gld_revision")));
  const found = [await world.rows("ouo"), await world.rows(TABLE), files.flat()];
  expect(found.map(versionsIn)).toEqual([names, names, names]);
}

async function stacked() {
  const world = makeWorld(database);
  for (const name of [KENYA, THAILAND]) world.library.add(name, { ...survey(), mark: name });
  world.library.add(EGYPT, { readme: "confidential" });
  await world.takeIn();
  return world;
}

const restricting = async (world, name) => ({
  surveyId: (await world.find(name)).survey.id,
  scope: "survey",
  reason: "The office asked",
});

test("it follows a correction, a restriction and a withholding, and is made again when it is lost", async () => {
  const world = await stacked();
  await expectOnly(world, [KENYA, THAILAND]);

  const corrected = world.library.add(named("KEN_2016_LFS", 2), survey(20));
  await world.takeIn();
  await expectOnly(world, [corrected, THAILAND]);

  rmSync(world.tableDir(TABLE), { recursive: true });
  await world.sync();
  await world.act("restrict", await restricting(world, THAILAND));
  await expectOnly(world, [corrected]);
  await world.act("withhold", await restricting(world, corrected));
  await expectOnly(world, []);
});

test("a restriction stays open until the table is purged, also one that comes while the table is written", async () => {
  const world = await stacked();
  const { lake } = world.services;
  await world.decide("restrict", await restricting(world, KENYA));
  interrupt(lake, "replaceWithoutHistory", "before", async () => {
    interrupt(lake, "replaceWithoutHistory", "before", async () => {
      expect(await awaitingPurge(world.db)).toHaveLength(1);
      await world.decide("restrict", await restricting(world, THAILAND));
    });
    await crash();
  });
  await world.work();
  await expectOnly(world, []);
  expect(await awaitingPurge(world.db)).toEqual([]);
});

test("verify names each revision whose figures it may no longer hold", async () => {
  const world = await stacked();
  const ofTable = async () => (await world.faults()).filter(({ message }) => message.startsWith(TABLE));
  await world.decide("restrict", await restricting(world, KENYA));
  expect(await ofTable()).toEqual([{ rule: "no leak", message: expect.stringContaining(KENYA) }]);
  await world.work();
  expect(await ofTable()).toEqual([]);
});

test.each([
  ["a changed file", (path) => appendFileSync(path, "x")],
  ["a file that no commit names", (path) => copyFileSync(path, `${path}.copy.parquet`)],
])("verify does not vouch for it with %s, which the daily job then removes", async (_, spoil) => {
  const world = await stacked();
  const dir = world.tableDir(TABLE);
  spoil(`${dir}/${dataFilesUnder(dir)[0]}`);
  expect(await world.faults()).toEqual([{ rule: "convergence", message: expect.stringContaining(TABLE) }]);
  await world.sync();
  expect(await world.faults()).toEqual([]);
  await expectOnly(world, [KENYA, THAILAND]);
});

test("a restored database takes out what it never approved", async () => {
  const world = await makeRestorable(database, [KENYA]);
  await world.backUp();
  world.library.add(THAILAND);
  await world.takeIn();
  await world.restore("lost", "leave on hold");
  await expectOnly(world, [KENYA]);
});
