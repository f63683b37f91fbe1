import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { showsTooFew } from "@/lib/core/catalog-record/data-dictionary";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { migrationsDir, query, withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { crash, interrupt, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [KENYA, RWANDA, EGYPT] = [named("KEN_2016_LFS"), named("RWA_2018_LFS"), named("EGY_2010_LFS")];
const MARKERS = /Hamlet|Rare|Unused|\b(7,?654,?321|31,?337|0\.4242|42\.42%)/;

const allButOne = (usual: (row: number) => unknown, last: unknown) =>
  Array.from({ length: 60 }, (_, row) => (row === 59 ? last : usual(row)));
const plain = { male: ["byte", allButOne((row) => row % 2, 1)], age: ["byte", 30], lstatus: ["byte", 1] };
const columns = {
  ...plain,
  subnatid1: ["str", allButOne(() => "North", "Hamlet")],
  icls_v: ["str", allButOne(() => "", "Rare")],
  marital: ["long", allButOne((row) => 1 + (row % 2), 31337), { valueLabels: { 31337: "Rare", 5: "Unused" } }],
  wage_total: ["double", allButOne((row) => 1000 + row, 7654321)],
  laborincome: ["double", allButOne(() => null, 7654321)],
};

/** Every row of every table. */
async function everythingStored() {
  const tables = await query(database.url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const all = tables.rows.map(({ tablename }) => `SELECT t::text FROM "${tablename}" t`).join(" UNION ALL ");
  return JSON.stringify((await query(database.url, all)).rows);
}

const variableOf = (dictionary, name) => JSON.parse(String(dictionary)).variables.find((one) => one.name === name);

test("no rare value reaches the database, a summary table or a deposited dictionary", async () => {
  const world = makeWorld(database);
  world.library.add(KENYA, { rows: 60, columns });
  world.library.add(RWANDA, {
    rows: 60,
    columns: { ...plain, marital: ["byte", allButOne((row) => 1 + (row % 3), 1)] },
  });
  await world.takeIn();
  const sent = [await world.deposit(KENYA), await world.release("ouo")];
  const [survey, release] = sent.map(({ idno }) => String(world.deposited(idno, "dictionary.json")));

  expect([await everythingStored(), survey, release].join()).not.toMatch(MARKERS);
  expect(JSON.stringify(await world.rows("gld_variable_coverage"))).not.toMatch(MARKERS);
  expect([survey, release].map(showsTooFew)).toEqual([false, false]);
  expect(variableOf(survey, "subnatid1")).toMatchObject({
    categories: [{ value: "North", count: 59 }],
    statistics: { pooled: 1 },
  });
  expect(variableOf(survey, "wage_total").statistics.percentiles).toContainEqual({ percent: 50, value: 1029 });
  expect(variableOf(release, "male").statistics).toEqual({ valid: 120, missing: 0, min: 0, max: 1, mean: 0.5 });
  // Kenya's pooled row might be of the third code.
  expect(variableOf(release, "marital")).toMatchObject({
    categories: [{ count: 51 }, { count: 49 }, { value: "3", count: null }],
    statistics: { max: null, mean: null, pooled: 20 },
  });
});

test("NADA is told percentiles and pooled rows, and the Editor works out no figure of its own", async () => {
  const servers = await startMicrodataStandIn();
  onTestFinished(servers.close);
  const world = makeWorld(database, { env: servers.env });
  world.library.add(KENYA, { rows: 60, columns });
  await world.takeIn();
  const { idno } = await world.deposit(KENYA);

  const shown = JSON.stringify(servers.studies.get(idno).variables);
  expect(shown).not.toMatch(MARKERS);
  expect(shown).toContain("Percentiles, rounded: 25%: 1014; 50%: 1029; 75%: 1044.");
  expect(shown).toContain("Pooled, to hide what fewer than 10 people have: 1 row.");
});

/** Puts back the profiles and open dictionaries as 0.1.0 stored them, and upgrades. */
async function upgrade({ db }) {
  const variable = (name: string, details: object) => ({
    ...{ name, label: null, type: "long", missingShare: 0, min: null, max: null, mean: null, frequencies: null },
    ...details,
  });
  const counts = (...pairs: [string, number][]) => pairs.map(([value, count]) => ({ value, label: null, count }));
  const variables = [
    variable("male", { min: 0, max: 1, mean: 0.5, frequencies: counts(["0", 30], ["1", 30]) }),
    variable("subnatid1", { type: "string", frequencies: counts(["Hamlet", 1], ["North", 59]) }),
    variable("wage_total", { min: 1000, max: 7654321, mean: 31337 }),
    variable("icls_v", { type: "string", frequencies: counts(["Rare", 1]) }),
    variable("isic_version", { type: "string", frequencies: counts(["isic_4", 60]) }),
  ];
  const checks = [
    { id: "pid-unique", status: "passed", observed: "No pid is repeated.", rowsAffected: 0 },
    { id: "youth-inactive", status: "flagged", observed: "42.42% of ages 15 to 24.", rowsAffected: null },
  ];
  const { indicators } = await db.profile.findFirst();
  await db.profile.updateMany({
    data: {
      ...{ variables: JSON.stringify(variables), checks: JSON.stringify(checks), icls: "Rare", isic: "isic_4" },
      indicators: { ...indicators, unemployment: 0.4242, medianHourlyWage: 31337 },
    },
  });
  const described = { name: "subnatid1", label: "Area", type: "character", statistics: null };
  await db.publication.updateMany({
    where: { open: true, classification: "Official Use" },
    data: {
      dictionary: JSON.stringify({
        name: "F",
        rows: 60,
        variables: [{ ...described, categories: counts(["Hamlet", 1]) }],
      }),
    },
  });
  await query(database.url, readFileSync(join(migrationsDir, "20261231234100_hide_rare_values/migration.sql"), "utf8"));
}

test("an upgrade hides old rare values at once, and the daily job makes profiles and drafts again", async () => {
  const world = makeWorld(database);
  const { db, library } = world;
  library.add(KENYA, { mark: "earlier" });
  await world.sync();
  library.writeData(KENYA, { rows: 60, columns });
  library.add(EGYPT, { readme: "confidential" });
  const panel = library.add(named("UGA_2019_LFS-PANEL"));
  await world.takeIn();
  const [signed, confidential] = [await world.sign(KENYA), await world.sign(EGYPT)];
  const { id, digest } = await world.draftRelease("ouo");
  await world.act("signOff", { id, digest });
  await world.decide("publish", { id, digest });
  const profileOf = async (name) => loadProfile(db, (await world.find(name)).version.current);
  const fresh = await profileOf(KENYA);

  await upgrade(world);
  expect(await everythingStored()).not.toMatch(MARKERS);
  for (const revision of await db.revision.findMany()) expect(await loadProfile(db, revision)).not.toBeNull();
  expect(await profileOf(KENYA)).toMatchObject({
    variables: [{ mean: 0.5, frequencies: [{ count: 30 }, { count: 30 }] }, { frequencies: null }, {}, {}, {}],
    checks: [{ observed: "No pid is repeated." }, { status: "flagged" }],
    coverage: { icls: null, isic: "isic_4" },
  });
  expect((await profileOf(panel)).variables[0].frequencies).toBeNull();
  await expect(world.act("publish", signed)).rejects.toThrow();
  await world.work();
  expect(world.deposits()).toEqual([]);
  expect(await db.auditEvent.count({ where: { type: "publication.sign-off-lapsed" } })).toBe(2);

  await world.sync();
  expect(await profileOf(KENYA)).toEqual(fresh);
  for (const draft of await db.publication.findMany({ where: { id: { in: [signed.id, id] } } })) {
    expect(draft).toMatchObject({ status: "DRAFT", signedBy: null, lapse: expect.stringContaining("10 people") });
    expect(variableOf(draft.dictionary, "marital").categories).toHaveLength(2);
  }
  await world.act("publish", confidential);
  expect((await world.publicationOf(EGYPT)).status).toBe("PUBLISHED");
});

test("a release that was partly sent before the upgrade is not finished", async () => {
  const world = makeWorld(database);
  world.library.add(KENYA, { rows: 60, columns });
  await world.takeIn();
  const { id, digest } = await world.draftRelease("ouo");
  await world.act("signOff", { id, digest });
  await world.decide("publish", { id, digest });
  interrupt(world.services.catalog, "publish", "before", () => upgrade(world).then(crash));
  await world.work();

  expect(await world.db.publication.findUnique({ where: { id } })).toMatchObject({ open: false, status: "FAILED" });
  expect(await world.db.run.findMany({ where: { job: "withdraw" } })).toMatchObject([{ status: "SUCCEEDED" }]);
  expect(world.deposits()).toEqual([]);
});
