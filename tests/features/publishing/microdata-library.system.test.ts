import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { inboxFilter, listInbox } from "@/lib/features/inbox/list-inbox";
import { retryWithdrawals } from "@/lib/features/publishing/sending/resume";
import { aFile, anAttempt, aStudy } from "@/tests/adapters/catalog/a-study";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ben, makeWorld, marksOf } from "@/tests/support/world";
import { csvRows } from "@/tests/support/zip";

const database = withDatabase();
const [V1, V2] = [named("KEN_2016_LFS"), named("KEN_2016_LFS", 2)];
const idnoOf = (name) => `DDI_${name}_WB`;
const notesOf = ({ record }) => JSON.parse(record).study_desc.version_statement.version_notes;
const shown = ({ id, digest }) => ({ id, digest });

async function connected({ withNadaKey = false, rows = 3, ...options } = {}) {
  const servers = await startMicrodataStandIn(options);
  onTestFinished(servers.close);
  const world = makeWorld(database, {
    env: { ...servers.env, ...(withNadaKey && { GLD_NADA_ADMIN_KEY: servers.nadaKey }) },
  });
  world.library.add(V1, {
    rows,
    columns: { lstatus: ["byte", Array.from({ length: rows }, (_, row) => [1, 1, 3][row % 3])] },
  });
  await world.takeIn();
  // The first sending would begin with this, and meet the faults that are meant for the study.
  await world.services.catalog.assertSafe(aStudy({ files: [aFile("a.do", "dat/micro", "list")] }), anAttempt());
  servers.calls.length = 0;
  const live = () => [...servers.studies.values()].filter(({ published }) => published).map(({ idno }) => idno);
  return { world, servers, live };
}

test("a survey and a release go live with their data, and a restriction's replacement drops every figure", async () => {
  // Enough people that no value is hidden for being rare.
  const { world, servers, live } = await connected({ rows: 30 });
  const sent = await world.deposit(V1);
  const study = () => servers.studies.get(idnoOf(V1));
  expect(sent).toMatchObject({
    status: "PUBLISHED",
    location: `${servers.nadaUrl}/index.php/catalog/study/${idnoOf(V1)}`,
  });
  expect(study().files.get(`${V1}_ALL.dta`)).toEqual(readFileSync(world.library.dataFileOf(V1)));
  expect(JSON.stringify(study().variables)).toMatch(/"freq"/);
  const { steps } = await world.db.run.findFirst({ where: { job: "publish" } });
  expect(steps).toContainEqual(
    expect.objectContaining({ unit: "bytes", done: sent.files.reduce((sum, { size }) => sum + size, 0) }),
  );

  const release = await world.release("ouo");
  expect(marksOf(csvRows([servers.studies.get(release.idno).files.get("gld_harmonized_ouo_KEN.zip")]))).toEqual({
    [V1]: 30,
  });
  expect(live()).toEqual([idnoOf(V1), release.idno]);

  await world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" });
  await world.deposit(V1);
  expect(JSON.stringify(study().variables)).not.toMatch(/"freq"|"mean"/);
  expect(study().resources.map(({ title }) => title)).toEqual(["Harmonized Data", "Harmonization Program"]);

  await world.act("withdraw", { id: release.id, reason: "Restricted" });
  expect(servers.studies.get(release.idno)).toMatchObject({ published: false, resources: [], variables: [] });
  expect(await world.inbox()).toEqual([`restricted ${V1}`]);
});

test("a sending that keeps failing is not called published, and Retry ends with one of everything", async () => {
  const { world, servers, live } = await connected();
  servers.intercept(({ path }) => (path === "jobs/publish_to_nada" ? "gateway-502" : undefined));
  const failed = await world.deposit(V1);
  expect([failed.status, (await world.record(V1)).published, live()]).toEqual(["FAILED", false, []]);

  servers.intercept(null);
  const before = servers.calls.length;
  await world.act("publish", shown(failed));
  expect([(await world.record(V1)).published, servers.projects.size]).toEqual([true, 1]);
  expect(servers.studies.get(idnoOf(V1)).resources).toHaveLength(failed.files.length);
  expect(servers.calls.slice(before).filter(({ path }) => path.startsWith("uploads/chunk"))).toEqual([]);
});

test("a restriction stops an upload where it is", async () => {
  const { world, servers, live } = await connected({ editorLimits: { chunk: 256 } });
  const isChunk = ({ path }) => path.startsWith("uploads/chunk");
  servers.intercept(async (call) => {
    if (isChunk(call)) await world.decide("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "Now" });
  });
  await world.deposit(V1);
  expect([servers.calls.filter(isChunk).length, live(), (await world.inbox())[0]]).toEqual([1, [], `exposure ${V1}`]);
});

test.for([0, 1])("a restriction cancels the Editor's queued job that would set published to %i", async (published) => {
  const { world, servers, live } = await connected();
  let isQueued = false;
  servers.intercept(async ({ body, path }) => {
    if (body?.options?.published === published) servers.worker.isPaused = isQueued = true;
    else if (isQueued && path.startsWith("jobs/")) {
      isQueued = false;
      await world.decide("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "Now" });
    }
  });
  await world.deposit(V1);
  await servers.worker.drain();
  expect([servers.worker.jobs.at(-1).status, live(), servers.studies.has(idnoOf(V1))]).toEqual([
    "cancelled",
    [],
    published === 1,
  ]);
});

test.for([
  ["its upload", "uploads/init", {}],
  ["its job", "jobs/publish_to_nada", {}],
  ["its job, with NADA's key", "jobs/publish_to_nada", { withNadaKey: true }],
])("a study made after our attempt failed at %s is neither overwritten nor withdrawn", async ([, failing, options]) => {
  const { world, servers } = await connected(options);
  servers.intercept(({ path }) => (path.startsWith(failing) ? "empty-500" : undefined));
  const failed = await world.deposit(V1);
  servers.intercept(null);
  const { title } = JSON.parse(failed.record).study_desc.title_statement;
  servers.seedStudy(failed.idno, { title, files: { "theirs.txt": "Their notes" } });
  await world.act("publish", shown(failed));
  expect(await world.publicationOf(V1)).toMatchObject({ status: "FAILED", isTaken: true });

  await world.act("withdraw", { id: failed.id, reason: "We give up" });
  const theirs = servers.studies.get(failed.idno);
  expect([theirs.published, String(theirs.files.get("theirs.txt"))]).toEqual([true, "Their notes"]);
  expect([(await world.publicationOf(V1)).status, servers.projects.size]).toEqual(["WITHDRAWN", 0]);
});

test("a draft of ours that reached NADA unseen is withdrawn", async () => {
  const { world, servers } = await connected();
  let isQueued = false;
  servers.intercept(({ path }) => (isQueued ? "gateway-502" : void (isQueued = path === "jobs/publish_to_nada")));
  const failed = await world.deposit(V1);
  servers.intercept(null);
  await servers.worker.drain();
  // An administrator has cleared the job away, so only the record says whose the study is.
  servers.worker.jobs.length = 0;
  expect(servers.studies.get(failed.idno).resources).not.toEqual([]);
  await world.act("withdraw", { id: failed.id, reason: "We give up" });
  expect(servers.studies.get(failed.idno)).toMatchObject({ resources: [], variables: [] });
});

test("a queued job that cannot be cancelled is in the inbox, and is tried again until it is", async () => {
  const { world, servers, live } = await connected();
  const signed = await world.sign(V1);
  servers.intercept(({ body }) => {
    if (servers.worker.isPaused) return "gateway-502";
    servers.worker.isPaused = body?.options?.published === 1;
  });
  await world.act("publish", signed);
  await world.act("returnPublication", { ...signed, reason: "Wrong weights" });
  const items = () => listInbox(world.db, world.curator.destination.id, inboxFilter.parse({ kind: "failed-job" }));
  const { rows } = await items();
  expect(rows).toMatchObject([{ title: "Withdrawal job", detail: expect.stringContaining("would publish it") }]);

  const retryIn = (minutes) => retryWithdrawals(world.db, new Date(Date.now() + minutes * 60_000));
  await retryIn(0);
  expect(await world.db.run.count({ where: { status: "QUEUED" } })).toBe(0);
  await retryIn(6);
  expect((await items()).rows).toEqual(rows);
  await world.work();
  expect((await items()).rows).toEqual(rows);

  servers.intercept(null);
  await retryIn(6);
  await world.work();
  await servers.worker.drain();
  expect([servers.worker.jobs.at(-1).status, live(), (await items()).rows]).toEqual(["cancelled", [], []]);
});

test("somebody else's study is overwritten only on an approver's word", async () => {
  const { world, servers } = await connected();
  servers.seedStudy(idnoOf(V1), { title: "Theirs", files: { "theirs.txt": "Their notes" } });
  const signed = await world.sign(V1);
  await expect(world.act("overwriteStudy", { ...signed, reason: "In advance" })).rejects.toMatchObject({
    code: "NOT_TAKEN",
  });
  await world.act("publish", signed);
  await world.act("publish", signed);
  expect(await world.publicationOf(V1)).toMatchObject({ status: "FAILED", isTaken: true, sentAt: null });
  expect(servers.calls.filter(({ method }) => method !== "GET")).toEqual([]);

  await world.act("overwriteStudy", { ...signed, reason: "It was our own trial" }, ben);
  expect(await world.publicationOf(V1)).toMatchObject({ status: "PUBLISHED", overwriteBy: "Ben" });
  expect(servers.studies.get(idnoOf(V1)).resources.map(({ title }) => title)).not.toContain("theirs.txt");

  await world.act("withdraw", { id: signed.id, reason: "Wrong weights" });
  servers.deleteStudy(idnoOf(V1));
  servers.seedStudy(idnoOf(V1), { title: "Theirs again" });
  expect(await world.deposit(V1)).toMatchObject({ status: "FAILED", isTaken: true });
});

test("a newer version links to the study that it supersedes, or withdraws it once it is live itself", async () => {
  const { world, servers, live } = await connected();
  const older = await world.deposit(V1);
  world.library.add(V2);
  await world.takeIn();
  const linking = await world.draft(V2);
  expect(notesOf(linking)).toBe(`Changed in ${V2}\n\nThis version supersedes ${older.idno} (${older.location}).`);

  await world.act("chooseForSuperseded", { ...shown(linking), withdraw: true });
  await expect(world.act("signOff", shown(linking))).rejects.toMatchObject({ code: "STALE" });
  const signed = await world.sign(V2, ben);
  servers.intercept(({ path }) => (path.startsWith("uploads") ? "empty-500" : undefined));
  await world.act("publish", signed);
  expect(live()).toEqual([older.idno]);

  servers.intercept(null);
  await world.act("publish", signed);
  expect(live()).toEqual([idnoOf(V2)]);
  expect(await world.publicationOf(V1)).toMatchObject({ status: "WITHDRAWN", withdrawnBy: "Ben" });
  expect((await world.draft(V2)).id).toBe(signed.id);
});

test("a file replaced in place updates its own study, with a note", async () => {
  const { world, servers, live } = await connected();
  const first = await world.deposit(V1);
  world.library.writeData(V1, { mark: "replaced" });
  await world.takeIn();
  expect(notesOf(await world.deposit(V1))).toMatch(/The data file has been replaced.* from \d{4}-\d\d-\d\d\.$/);
  expect([live(), servers.projects.size]).toEqual([[first.idno], 1]);
  expect(servers.studies.get(first.idno).files.get(`${V1}_ALL.dta`)).toEqual(
    readFileSync(world.library.dataFileOf(V1)),
  );
  expect((await world.db.publication.findUnique({ where: { id: first.id } })).status).toBe("REPLACED");
});

test("the daily check reports a study that was changed behind our back, and not a catalog that is down", async () => {
  const { world, servers } = await connected();
  const { idno } = await world.deposit(V1);
  const state = async () => (await world.sync(), [(await world.record(V1)).published, await world.inbox()]);

  servers.alterStudy(idno, { accessPolicy: "open" });
  expect(await state()).toEqual([false, [`failed-sending ${V1}`]]);
  expect((await world.publicationOf(V1)).problem).toMatch(/open/);
  servers.alterStudy(idno, { accessPolicy: "licensed" });
  expect(await state()).toEqual([true, []]);
  servers.intercept(() => "gateway-502");
  expect(await state()).toEqual([true, ["failed-job Catalog check"]]);

  servers.intercept(null);
  const release = await world.release("ouo");
  servers.deleteStudy(release.idno);
  servers.intercept(({ path }) => (path.includes(idno) ? "empty-500" : undefined));
  expect(await state()).toEqual([true, ["failed-job Catalog check", `failed-sending ${release.name}`]]);
});
