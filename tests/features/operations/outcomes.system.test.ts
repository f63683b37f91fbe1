import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { writeSetting } from "@/lib/core/db/settings";
import { requestRun } from "@/lib/core/runs/queue";
import { planRetry } from "@/lib/features/operations/plan-retry";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ben, crash, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const KEN = named("KEN_2016_LFS");

async function stacked() {
  const world = makeWorld(database);
  world.library.add(KEN);
  await world.takeIn();
  return world;
}
const lastRun = (world, job) => world.db.run.findFirst({ where: { job }, orderBy: { id: "desc" } });
const retry = async (world, { id }) =>
  world.db.run.findUnique({ where: { id: (await world.act("retryRun", { runId: id }, ben)).retryId } });
const failedJobs = (world) => world.inbox({ kind: "failed-job" });

/** Not offered, and refused if asked for all the same. */
async function expectNoRetry(world, run, why) {
  const runs = await world.db.run.count();
  expect(await planRetry(world.db, run, world.curator.destination.id)).toHaveProperty("problem");
  await expect(retry(world, run)).rejects.toMatchObject({
    code: "NOTHING_TO_RETRY",
    message: expect.stringMatching(why),
  });
  expect(await world.db.run.count()).toBe(runs);
}

async function expectAudited(world, job, status) {
  const run = await lastRun(world, job);
  expect(run.status, run.outcome).toBe(status);
  expect(await world.db.auditEvent.findMany({ where: { type: "job.failed", runId: run.id } })).toMatchObject([
    { reason: run.outcome },
  ]);
  return run;
}

describe("Retry", () => {
  async function failedRebuild() {
    const world = await stacked();
    const { id } = await world.release("ouo");
    const gather = vi.spyOn(world.services.lake, "gatherExport").mockImplementation(crash);
    await world.act("rebuildRelease", { id });
    expect(await failedJobs(world)).toEqual(["failed-job Official Use stack release job"]);
    return { world, gather, run: await expectAudited(world, "release", "FAILED") };
  }

  test("of a rebuild rebuilds it, however often it failed", async () => {
    const { world, gather, run } = await failedRebuild();
    const again = await retry(world, run);
    expect(again.status).toBe("FAILED");
    gather.mockRestore();
    expect(await retry(world, again)).toMatchObject({
      status: "SUCCEEDED",
      outcome: expect.stringMatching(/^Rebuilt/),
    });
    expect([(await world.releaseOf("ouo")).rebuilt.by, await failedJobs(world)]).toEqual(["Ben", []]);
  });

  test("of a rebuild is refused during the hold after a restore, as the rebuild itself is", async () => {
    const { world, gather, run } = await failedRebuild();
    gather.mockRestore();
    const now = new Date().toISOString();
    await world.decide("retryRun", { runId: run.id });
    await writeSetting(world.db, "hold", { madeAt: now, since: now, why: "A backup was restored." });
    await world.work();
    await expectNoRetry(world, await expectAudited(world, "release", "FAILED"), /restore/);
    expect((await world.releaseOf("ouo")).rebuilt).toBeNull();
  });

  test("need not succeed for a rebuild to leave the inbox, as it must for the daily job", async () => {
    const { world, run } = await failedRebuild();
    await world.act("dismissRun", { runId: run.id });
    expect(await failedJobs(world)).toEqual([]);

    vi.spyOn(world.services.library, "list").mockImplementation(crash);
    await expect(world.act("dismissRun", { runId: (await world.sync()).id })).rejects.toMatchObject({
      code: "NOT_DISMISSIBLE",
    });
    expect(await failedJobs(world)).toEqual(["failed-job Daily job"]);
  });

  test("of a sending sends it while it is signed, and is refused once it has been sent", async () => {
    const world = await stacked();
    const publish = vi.spyOn(world.services.catalog, "publish").mockImplementation(crash);
    await world.deposit(KEN);
    const run = await expectAudited(world, "publish", "FAILED");
    publish.mockRestore();
    expect(await retry(world, run)).toMatchObject({ status: "SUCCEEDED" });
    expect(await world.publicationOf(KEN)).toMatchObject({ status: "PUBLISHED", publishedBy: "Ben" });
    await expectNoRetry(world, run, /no failed publish attempt/);
  });

  test("of a sending whose sign-off lapsed is refused", async () => {
    const world = await stacked();
    const signed = await world.sign(KEN);
    world.library.writeData(KEN, { rows: 2 });
    await world.act("publish", signed);
    await expectNoRetry(world, await expectAudited(world, "publish", "FAILED"), /sign-off by Ana is no longer valid/);
    expect([world.deposits(), await failedJobs(world)]).toEqual([[], []]);
  });

  test.for(["draft", "release"])("of a %s is refused once the draft is discarded", async (job) => {
    const world = await stacked();
    const [port, method] = job === "draft" ? ["library", "list"] : ["lake", "stackHead"];
    const broken = vi.spyOn(world.services[port], method).mockImplementation(crash);
    const { id } = await (job === "draft" ? world.draft(KEN) : world.draftRelease("ouo"));
    const run = await expectAudited(world, job, "FAILED");
    broken.mockRestore();
    expect(await retry(world, run)).toMatchObject({ status: "SUCCEEDED" });
    expect((await world.db.publication.findUnique({ where: { id } })).digest).not.toBeNull();
    await world.act("discardDraft", { id });
    await expectNoRetry(world, run, /no draft/i);
  });

  test("of a withdrawal withdraws, and is then refused", async () => {
    const world = await stacked();
    const { id } = await world.deposit(KEN);
    const withdraw = vi.spyOn(world.services.catalog, "withdraw").mockImplementation(crash);
    await world.act("withdraw", { id, reason: "A letter" });
    const run = await expectAudited(world, "withdraw", "FAILED");
    withdraw.mockRestore();
    await retry(world, run);
    expect((await world.publicationOf(KEN)).status).toBe("WITHDRAWN");
    await expectNoRetry(world, run, /Nothing is left to withdraw/);
  });

  test.for([
    ["documentation", "github", /links are off/],
    ["restore", "database", /cannot be started from here/],
  ])("of a %s job that would do nothing is refused", async ([job, subject, why]) => {
    const world = makeWorld(database);
    const id = await requestRun(world.db, { job, subject }, "Ana", new Date());
    await expectNoRetry(world, await world.db.run.update({ where: { id }, data: { status: "FAILED" } }), why);
  });
});

describe("a run is not green, is in the audit, and adds no second inbox item, when", () => {
  test("its sign-off lapsed while it waited", async () => {
    const world = await stacked();
    await world.decide("publish", await world.sign(KEN));
    await world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "A letter" });
    expect((await expectAudited(world, "publish", "FAILED")).outcome).toMatch(/was not sent/);
    expect([world.deposits(), await failedJobs(world)]).toEqual([[], []]);
  });

  test("its draft is blocked", async () => {
    const world = await stacked();
    world.library.writeData(KEN, { rows: 2 });
    await world.draft(KEN);
    await expectAudited(world, "draft", "PARTIAL");
    expect([await world.inbox({ kind: "sign-off" }), await failedJobs(world)]).toEqual([[`sign-off ${KEN}`], []]);
  });

  test("its release is blocked, but not while that only waits for the stack's job", async () => {
    const world = await stacked();
    world.library.add(named("GHA_2017_GLSS"));
    const replace = vi.spyOn(world.services.lake, "replaceSlot").mockImplementation(crash);
    await world.takeIn();
    await world.draftRelease("ouo");
    await expectAudited(world, "release", "PARTIAL");
    expect((await failedJobs(world)).filter((item) => item.includes("release"))).toEqual([]);

    replace.mockRestore();
    await world.decide("prepareRelease", { stack: "ouo" });
    await requestRun(world.db, { job: "stack", subject: "ouo" }, "Ana", new Date());
    await world.work({ job: "release" });
    expect(await lastRun(world, "release")).toMatchObject({
      status: "SUCCEEDED",
      outcome: expect.stringMatching(/^Waiting/),
    });
  });

  test("a study differs", async () => {
    const world = await stacked();
    const { idno } = await world.deposit(KEN);
    rmSync(join(world.dataDir, "catalog", idno), { recursive: true });
    await world.act("checkCatalog", {});
    await expectAudited(world, "check", "PARTIAL");
    expect(await world.inbox()).toEqual([`failed-sending ${KEN}`]);
  });

  test("a connection fails its check", async () => {
    const world = await stacked();
    vi.spyOn(world.services.catalog, "probe").mockImplementation(crash);
    await world.act("checkConnections", { postToTeams: false });
    await expectAudited(world, "status", "PARTIAL");
    expect(await failedJobs(world)).toEqual([]);
  });

  test("a notice reaches a worker that has no webhook", async () => {
    const world = makeWorld(database);
    await requestRun(world.db, { job: "notify", subject: "teams" }, "Inbox", new Date());
    await world.work();
    await expectAudited(world, "notify", "FAILED");
    expect(await world.inbox()).toEqual(["failed-job Teams notice"]);
  });

  test("the library's workbook cannot be read", async () => {
    const world = await stacked();
    writeFileSync(join(world.library.root, "survey-metadata.xlsx"), "not a workbook");
    await world.sync();
    await expectAudited(world, "sync", "PARTIAL");
    expect(await world.inbox()).toEqual(["failed-job Daily job"]);
  });
});

test("a run that succeeds, at its second attempt too, leaves no failure in the audit", async () => {
  const world = await stacked();
  vi.spyOn(world.services.library, "list").mockImplementationOnce(crash);
  expect(await world.sync()).toMatchObject({ status: "SUCCEEDED", attempt: 2 });
  expect(await world.db.auditEvent.count({ where: { type: "job.failed" } })).toBe(0);
});
