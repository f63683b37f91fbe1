import { expect, test } from "vitest";
import { nextRunOf } from "@/lib/core/runs/schedule";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ben, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [OLD, KENYA, GHANA, UGANDA] = [
  named("KEN_2016_LFS"),
  named("KEN_2016_LFS", 2),
  named("GHA_2017_GLSS"),
  named("UGA_2019_LFS"),
];

async function stacked(options = {}) {
  const world = makeWorld(database, options);
  for (const name of [OLD, KENYA, GHANA, UGANDA]) world.library.add(name);
  world.library.add(named("PAK_2020_LFS"), { readme: "prose" });
  await world.takeIn();
  const statuses = async () =>
    (await world.db.publication.findMany({ orderBy: [{ name: "asc" }, { id: "asc" }] })).map(
      ({ name, status }) => `${name} ${status}`,
    );
  const shown = async (name) => (({ id, digest }) => ({ id, digest }))(await world.publicationOf(name));
  return { ...world, statuses, draftOf: shown, monthly: (subject) => world.act("runMonthlyJob", { subject }) };
}

test("the surveys job drafts what is due, sends only what was marked, and revives nothing", async () => {
  const world = await stacked();
  await world.monthly("surveys");
  expect(await world.statuses()).toEqual([`${GHANA} DRAFT`, `${KENYA} DRAFT`, `${UGANDA} DRAFT`]);

  await world.act("signOff", { ...(await world.draftOf(KENYA)), withMonthlyRun: true });
  await world.act("signOff", await world.draftOf(GHANA));
  await world.act("discardDraft", await world.draftOf(UGANDA));
  await world.monthly("releases");
  expect(world.deposits()).toEqual([]);
  await world.db.publication.updateMany({ where: { versionId: null }, data: { destination: "elsewhere" } });
  await world.monthly("surveys");
  expect(world.deposits()).toEqual([`DDI_${KENYA}_WB`]);

  await world.act("publish", await world.draftOf(GHANA));
  await world.act("withdraw", { ...(await world.draftOf(GHANA)), reason: "Wrong weights" });
  for (const name of [KENYA, GHANA]) world.library.writeData(name, { mark: "replaced" });
  await world.takeIn();
  await world.monthly("surveys");
  expect((await world.statuses()).filter((line) => !line.startsWith("GLD"))).toEqual([
    `${GHANA} WITHDRAWN`,
    `${KENYA} PUBLISHED`,
    `${KENYA} DRAFT`,
    `${UGANDA} DISCARDED`,
  ]);
});

test("the releases job drafts a stack that changed, and leaves a signed draft and a withdrawn release alone", async () => {
  const world = await stacked();
  await world.monthly("releases");
  const [all, ouo] = [(await world.releaseOf("all")).publication, (await world.releaseOf("ouo")).publication];
  expect(ouo.draftedBy).toBe("Ana");
  await world.act("signOff", { id: ouo.id, digest: ouo.digest, withMonthlyRun: true });
  await world.act("signOff", { id: all.id, digest: all.digest });
  await world.monthly("releases");
  await world.act("withdraw", { id: ouo.id, reason: "Too soon" });
  await world.monthly("releases");
  expect(await world.statuses()).toEqual(["GLD_HARMONIZED_ALL_V1 SIGNED_OFF", "GLD_HARMONIZED_OUO_V1 WITHDRAWN"]);

  await world.override("UGA-2019", []);
  await world.monthly("releases");
  expect(await world.statuses()).toEqual([
    "GLD_HARMONIZED_ALL_V1 SIGNED_OFF",
    "GLD_HARMONIZED_OUO_V1 WITHDRAWN",
    "GLD_HARMONIZED_OUO_V2 DRAFT",
  ]);
});

test("bulk sign-off and publish give a result for each, and one refusal stops no other", async () => {
  const world = await stacked({ secondPerson: true });
  await world.monthly("surveys");
  await world.db.revision.updateMany({ where: { version: { name: GHANA } }, data: { approvedBy: "Ben" } });
  const publications = [
    await world.draftOf(GHANA),
    await world.draftOf(KENYA),
    { ...(await world.draftOf(UGANDA)), digest: "old" },
  ];

  expect(await world.act("signOffMany", { publications }, ben)).toEqual({
    done: [KENYA],
    skipped: [
      { name: GHANA, why: expect.stringMatching(/^You approved/) },
      { name: UGANDA, why: expect.stringMatching(/changed since you looked\.$/) },
    ],
  });
  expect(await world.act("publishMany", { publications })).toMatchObject({
    done: [KENYA],
    skipped: [{ name: GHANA }, { name: UGANDA }],
  });
  expect(await world.statuses()).toEqual([`${GHANA} DRAFT`, `${KENYA} PUBLISHED`, `${UGANDA} DRAFT`]);
});

test.each([
  [{ day: 1, time: "04:00" }, "2026-12-31T10:00Z", "2027-01-01T04:00:00.000Z"],
  [{ day: 28, time: "04:00" }, "2027-01-31T10:00Z", "2027-02-28T04:00:00.000Z"],
  [{ day: 15, time: "04:00" }, "2027-01-15T03:59Z", "2027-01-15T04:00:00.000Z"],
  [{ time: "02:00" }, "2026-12-31T02:00Z", "2027-01-01T02:00:00.000Z"],
])("%j at %s next fires at %s", (schedule, now, next) => {
  expect(nextRunOf({ ...schedule, enabled: true }, new Date(now)).toISOString()).toBe(next);
});
