import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";
import { readRows, stamped } from "./export-file";

const database = withDatabase();
const KEN = named("KEN_2016_LFS");
const [LONG, RELEASE] = [`DDI_${KEN}_WB`, "GLD_HARMONIZED_OUO_V1"];
const ROW = { filename: KEN, classification: "Official Use", published: true };

const takeOver = async (world, row = ROW, how = "act") =>
  world[how]("takeOver", { fileName: "export.csv", rows: await readRows([row]) });
const restrict = (world) => world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "Asked" });
const withdraw = (world, { id }, how = "act") => world[how]("withdraw", { id, reason: "Wrong" });
const adopted = (world, name = KEN) => world.db.publication.findFirst({ where: { name, isAdopted: true } });

async function connected(idnos) {
  const servers = await startMicrodataStandIn();
  onTestFinished(servers.close);
  for (const idno of idnos) servers.seedStudy(idno);
  const live = () => [...servers.studies.values()].filter(({ published }) => published).map(({ idno }) => idno);
  return { servers, live, world: makeWorld(database, { env: servers.env }) };
}

async function withLibrary(idnos) {
  const parts = await connected(idnos);
  parts.world.library.add(KEN);
  await parts.world.takeIn();
  return parts;
}

test.for([[[KEN]], [[KEN, LONG]]])("a withdrawal takes down %j, even before any check", async ([idnos]) => {
  const { world, servers, live } = await withLibrary(idnos);
  await takeOver(world, ROW, "decide");
  await withdraw(world, await adopted(world), "decide");
  await world.work({ job: "withdraw" });
  expect([(await adopted(world)).status, live()]).toEqual(["WITHDRAWN", []]);

  servers.deleteStudy(KEN);
  servers.seedStudy(KEN);
  await world.sync();
  expect([(await adopted(world)).status, live()]).toEqual(["WITHDRAWN", []]);
});

test.for([[[KEN]], [[KEN, LONG]]])("a replacement of %j leaves one study", async ([idnos]) => {
  const { world, live } = await withLibrary(idnos);
  await takeOver(world);
  expect(await adopted(world)).toMatchObject({ idno: idnos.at(-1), hasDrifted: idnos.length > 1 });
  await restrict(world);
  expect(await world.deposit(KEN)).toMatchObject({ status: "PUBLISHED", classification: "Confidential" });
  expect([live(), await world.inbox({ kind: "exposure" })]).toEqual([[idnos.at(-1)], []]);
});

test("with no takeover, a study under the other idno stops a sending until an approver has it replaced", async () => {
  const { world, live } = await withLibrary([KEN]);
  const { id, digest, ...refused } = await world.deposit(KEN);
  expect([refused.isTaken, live()]).toEqual([true, [KEN]]);
  await world.act("overwriteStudy", { id, digest, reason: "It is the predecessor's" });
  expect(live()).toEqual([LONG]);
});

test("a study of the other idno beside ours is left, and named, until a takeover says whose it is", async () => {
  const { world, servers, live } = await withLibrary([]);
  const sent = await world.deposit(KEN);
  servers.seedStudy(KEN);
  await withdraw(world, sent);
  const { summary } = await world.db.auditEvent.findFirst({ where: { type: "publication.withdrawn" } });
  expect([live(), summary]).toEqual([[KEN], expect.stringContaining(`left somebody else's ${KEN} `)]);
  await takeOver(world);
  expect(live()).toEqual([]);
});

describe("what was adopted for the deposit folder", () => {
  async function previewed() {
    const world = makeWorld(database);
    world.library.add(KEN);
    await world.takeIn();
    await takeOver(world, { ...ROW, ...stamped("ouo", 1, 1, 1) });
    await restrict(world);
    return world;
  }

  test.for([
    ["left", async () => {}],
    ["withdrawn there", async (world) => withdraw(world, await adopted(world))],
    ["replaced there", (world) => world.deposit(KEN)],
  ])("and %s is a risk in the catalog, where it can be withdrawn", async ([, meanwhile]) => {
    await meanwhile(await previewed());
    const { world, live } = await connected([KEN, `DDI_${RELEASE}_WB`]);
    await world.act("checkCatalog", {});
    expect((await world.inbox({ kind: "exposure" })).sort()).toEqual([`exposure ${RELEASE}`, `exposure ${KEN}`]);
    for (const name of [KEN, RELEASE]) await withdraw(world, await adopted(world, name));
    expect([live(), await world.inbox({ kind: "exposure" })]).toEqual([[], []]);
  });

  test("is told by the upgrade from what a restore adopted", async () => {
    const { db } = await previewed();
    const row = { ...(await adopted({ db })), id: undefined };
    await db.publication.create({ data: { ...row, subject: "found by a restore" } });
    const where = { owner: "predecessor" };
    const notes = () => db.note.findMany({ where, orderBy: { key: "asc" } });
    const noted = await notes();
    await db.note.deleteMany({ where });
    const migration = "../../../prisma/migrations/20261231233000_note_predecessors_studies/migration.sql";
    await db.$executeRawUnsafe(readFileSync(new URL(migration, import.meta.url), "utf8"));
    expect([noted.length, await notes()]).toEqual([2, noted]);
  });

  test("is listed once after a second takeover, also one that an earlier release made", async () => {
    await previewed();
    const { world } = await connected([KEN]);
    const row = { ...(await adopted(world)), id: undefined };
    await world.db.publication.create({ data: { ...row, destination: world.curator.destination.id } });
    await takeOver(world, { ...ROW, ...stamped("ouo", 1, 1, 1) });
    expect((await world.inbox({ kind: "exposure" })).sort()).toEqual([`exposure ${RELEASE}`, `exposure ${KEN}`]);
  });
});
