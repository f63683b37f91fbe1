import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reviewVersion } from "@/lib/application/version-review";
import { inboxFilter, listInbox } from "@/lib/features/inbox/list-inbox";
import { describePublication } from "@/lib/features/publishing/publication-detail";
import { readRows } from "@/tests/features/takeover/export-file";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ben, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const KEN = named("KEN_2016_LFS");
const SURVEY = { surveyId: "ken_2016_lfs", reason: "The office asked" };

async function approved() {
  const world = makeWorld(database);
  world.library.add(KEN);
  await world.takeIn();
  return { ...world, page: (id) => describePublication(world.db, id, world.curator.destination) };
}

test("a study's page offers a new draft just when one can be prepared", async () => {
  const world = await approved();
  const { id, idno } = await world.deposit(KEN);
  expect((await world.page(id)).redraft).toBeNull();

  rmSync(join(world.dataDir, "catalog", idno, `${idno}.json`));
  await world.act("checkCatalog", {});
  expect(await world.page(id)).toMatchObject({
    problem: expect.stringContaining("Prepare a new draft"),
    redraft: { allowed: true },
  });

  const draft = await world.draft(KEN);
  expect(await world.page(id)).toMatchObject({ redraft: null, successorId: draft.id });

  await world.act("withhold", SURVEY);
  expect((await world.page(id)).redraft).toMatchObject({ allowed: false, problem: expect.stringMatching(/withheld/) });
});

test("an adopted study can be drafted anew, and the draft then takes its place", async () => {
  const world = await approved();
  const rows = await readRows([{ filename: KEN, classification: "Official Use", published: true }]);
  await world.act("takeOver", { fileName: "export.csv", rows });
  const adopted = await world.publicationOf(KEN);
  expect((await world.page(adopted.id)).redraft).toMatchObject({ allowed: true });
  expect((await reviewVersion(world.db, "deposit", { name: KEN })).liveId).toBeNull();

  expect(await world.deposit(KEN)).toMatchObject({ status: "PUBLISHED", isAdopted: false, idno: adopted.idno });
  expect(await world.page(adopted.id)).toMatchObject({ stage: "replaced", redraft: null });
});

test("a sending is credited to whoever retried it", async () => {
  const world = await approved();
  const { catalog } = world.services;
  const { publish } = catalog;
  catalog.publish = () => Promise.reject(new Error("No answer"));
  await world.deposit(KEN);
  catalog.publish = publish;

  const { id: runId } = await world.db.run.findFirst({ where: { job: "publish", status: "FAILED" } });
  await world.act("retryRun", { runId }, ben);
  expect(await world.publicationOf(KEN)).toMatchObject({ status: "PUBLISHED", publishedBy: "Ben" });
  const asked = await world.db.auditEvent.findMany({
    where: { type: "publication.requested" },
    orderBy: { id: "asc" },
  });
  expect(asked.map(({ actor }) => actor)).toEqual(["Ana", "Ben"]);
});

test("a disclosure risk is as old as the restriction that made it one", async () => {
  const world = await approved();
  await world.deposit(KEN);
  await world.release("ouo");
  const since = async () =>
    (await listInbox(world.db, "deposit", inboxFilter.parse({ kind: "exposure" }))).rows.map(({ since }) => since);
  async function restrict(scope) {
    await world.decide("restrict", { ...SURVEY, scope });
    return (await world.db.restriction.findFirst({ orderBy: { id: "desc" } })).at;
  }

  await restrict("survey");
  await world.approve(KEN, "Official Use", "A misunderstanding");
  expect(await since()).toEqual([]);

  const at = await restrict("survey");
  await restrict("country");
  expect(await since()).toEqual([at, at]);
});
