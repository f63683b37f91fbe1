import { describe, expect, test, vi } from "vitest";
import { perform } from "@/lib/application/make-change";
import { commands } from "@/lib/application/registry";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ana, ben, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [V1, V2] = [named("KEN_2016_LFS"), named("KEN_2016_LFS", 2)];
const RESTRICT = ["restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" }];

/**
 * Ben's act arrives while Ana's transaction is open, and has been made but not committed. Returns the events of both,
 * and what Ben is told. PGlite takes one transaction at a time, so it is on PostgreSQL that they really overlap.
 */
async function race(world, [first, anas], [second, bens]) {
  const last = (await world.db.auditEvent.findFirst({ orderBy: { id: "desc" } }))?.id ?? 0;
  let told;
  async function apply(change, ...rest) {
    await commands[first].apply(change, ...rest);
    told = world.decide(second, bens, ben).catch((error) => error.message);
    const waiting = () =>
      change.tx
        .$queryRaw`SELECT 1 AS one FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))`;
    if (process.env.GLD_TEST_POSTGRES) await expect.poll(waiting, { timeout: 20_000 }).not.toEqual([]);
  }
  await perform(world.curator, ana, { ...commands[first], apply }, anas);
  told = await told;
  const events = await world.db.auditEvent.findMany({ where: { id: { gt: last } }, orderBy: { id: "asc" } });
  await world.work({ job: { not: "summary" } });
  return { told, events: events.map(({ actor, type }) => `${actor} ${type}`) };
}

async function worldWith(...names) {
  const world = makeWorld(database);
  for (const name of names) world.library.add(name);
  await world.takeIn();
  return world;
}

const approving = async (world, classification, name = V1) => [
  "approveVersions",
  { versions: [await world.shown(name)], classification, reason: "I checked" },
];

describe("a version", () => {
  test("approved by two at once is as the first has it, whether or not they agree", async () => {
    const world = makeWorld(database);
    const cases = [
      [named("GHA_2017_GLSS"), "Official Use", "Official Use"],
      [named("EGY_2010_LFS"), "Confidential", "Official Use"],
      [named("THA_2021_LFS"), "Official Use", "Confidential"],
    ];
    for (const [name] of cases) world.library.add(name);
    await world.sync();
    for (const [name, anas, bens] of cases) {
      const { told, events } = await race(
        world,
        await approving(world, anas, name),
        await approving(world, bens, name),
      );
      expect(told).toContain(`Ana approved ${name} as ${anas}`);
      expect(events.filter((event) => event.endsWith("version.approved"))).toEqual(["Ana version.approved"]);
      expect((await world.record(name)).classification).toBe(anas);
    }
  });

  test("restricted while someone opens it up stays restricted, even if it was restricted before", async () => {
    const world = await worldWith(V1);
    for (let round = 0; round < 2; round++) {
      const { told, events } = await race(world, RESTRICT, await approving(world, "Official Use"));
      expect(told).toContain("Ana restricted ken_2016_lfs");
      expect([events, await world.marksOnDisk("ouo")]).toEqual([["Ana survey.restricted"], []]);
    }

    const { events } = await race(world, await approving(world, "Official Use"), RESTRICT);
    expect([events, await world.marksOnDisk("ouo")]).toEqual([["Ana version.approved", "Ben survey.restricted"], []]);
  });
});

test("a slot that two people decide at once is the first one's", async () => {
  const world = await worldWith(V1, V2);
  const slot = await world.shownSlot("KEN-2016");
  const override = (versionIds) => ["overrideSlot", { slot, versionIds, reason: "Because" }];
  const { told, events } = await race(world, override([await world.idOf(V1)]), override([]));
  expect(told).toContain(`by Ana, who chose ${V1}`);
  expect([events, await world.marks("all")]).toEqual([["Ana slot.overridden"], { [V1]: 3 }]);
});

test("a metadata cell that two people save at once is the first one's", async () => {
  const world = makeWorld(database);
  const save = (value) => [
    "saveMetadata",
    { rows: [], columns: [], cells: [{ row: "KEN LFS", column: "survey_extended", base: "", value }] },
  ];
  const { told, events } = await race(world, save("Hers"), save("His"));
  expect(told).toContain('Ana changed KEN LFS, survey_extended meanwhile, to "Hers"');
  expect(events.filter((event) => event.endsWith("metadata.edited"))).toEqual(["Ana metadata.edited"]);
});

describe("a publication", () => {
  test("is signed once, and neither signed nor sent by someone who has not seen that it was returned", async () => {
    const world = await worldWith(V1);
    const { id, digest } = await world.draft(V1);
    const signing = await race(world, ["signOff", { id, digest }], ["signOff", { id, digest }]);
    expect(signing).toEqual({ told: { signedBy: "Ana" }, events: ["Ana publication.signed-off"] });

    for (const late of ["signOff", "publish", "returnPublication"]) {
      await world.sign(V1);
      const input = { id, digest, reason: "Wrong weights" };
      const { told, events } = await race(world, ["returnPublication", input], [late, input]);
      expect(told).toContain("Ana returned it: Wrong weights.");
      expect([events, (await world.publicationOf(V1)).status]).toEqual([["Ana publication.sign-off-lapsed"], "DRAFT"]);
    }
  });

  test("is sent once and withdrawn once, and the second to ask sees no error", async () => {
    const world = await worldWith(V1);
    const signed = await world.sign(V1);
    const { catalog } = world.services;
    const { publish } = catalog;
    // A third asks while it is on its way.
    const send = vi.spyOn(catalog, "publish");
    send.mockImplementation((...args) => world.decide("publish", signed, ben).then(() => publish(...args)));
    const sending = await race(world, ["publish", signed], ["publish", signed]);
    expect(sending).toEqual({ told: undefined, events: ["Ana publication.requested"] });
    expect([send.mock.calls.length, (await world.record(V1)).published]).toEqual([1, true]);

    const withdrawal = ["withdraw", { id: signed.id, reason: "Wrong weights" }];
    const withdrawing = await race(world, withdrawal, withdrawal);
    expect(withdrawing).toEqual({ told: undefined, events: ["Ana publication.withdrawal-requested"] });
    expect([await world.db.run.count({ where: { status: { in: ["FAILED", "PARTIAL"] } } }), world.deposits()]).toEqual([
      0,
      [],
    ]);
  });
});
