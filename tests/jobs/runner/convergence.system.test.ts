import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { executeRun } from "@/jobs/runner/execute-run";
import { startWorker } from "@/jobs/runner/worker";
import { makeChange } from "@/lib/application/make-change";
import { claimRun, endRun, renewLease, requeueAbandoned } from "@/lib/core/runs/runs";
import { followFrom, isWorkerAlive } from "@/lib/core/runs/schedule";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { crash, interrupt, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));
const SOON = { timeout: 60_000, interval: 200 };

describe("a job that is cut off and run again leaves no duplicate", () => {
  const points = [
    ["lake", "loadRevision"],
    ["lake", "restoreHead"],
    ["lake", "replaceSlot"],
    ["lake", "purge"],
    ["catalog", "publish"],
    ["catalog", "readBack"],
  ];

  test.for(points)("just after the %s's %s", async ([port, method]) => {
    const world = makeWorld(database);
    for (const name of [V1, V2]) world.library.add(name);
    // Losing the lease is how a worker learns that it was taken for dead: nothing that it does afterwards counts.
    let interrupted = false;
    interrupt(
      world.services[port],
      method,
      "after",
      async () => (interrupted = (await requeueAbandoned(world.db, "all")) === 1),
    );
    await world.takeIn();
    const { idno } = await world.deposit(V2);

    expect(interrupted).toBe(true);
    expect(["ken_2016_lfs", "all", "ouo"].map(world.commits)).toEqual([2, 2, 2]);
    expect(await world.stacks()).toEqual({ all: { [V2]: 3 }, ouo: { [V2]: 3 } });
    expect(await world.db.publication.findMany()).toMatchObject([{ status: "PUBLISHED" }]);
    expect(world.deposits()).toEqual([idno]);
    expect(
      await world.db.auditEvent.count({
        where: { type: { in: ["version.ingested", "stack.changed", "publication.confirmed"] } },
      }),
    ).toBe(5);
    expect(await world.faults()).toEqual([]);
    for (const name of ["tmp", ".staging"]) expect(readdirSync(join(world.dataDir, name))).toEqual([]);
  });
});

describe("leases", () => {
  async function twoRunsOfOneJob(world) {
    await world.decide("runDailyJob", {});
    const first = await claimRun(world.db, (await world.db.run.findFirst()).id, "one");
    await world.decide("runDailyJob", {});
    return { first, secondId: (await world.db.run.findFirst({ where: { status: "QUEUED" } })).id };
  }

  test("a table has one writer, and a run one claimant", async () => {
    const world = makeWorld(database);
    const { first, secondId } = await twoRunsOfOneJob(world);
    expect(await claimRun(world.db, secondId, "two")).toBeNull();

    await endRun(world.db, first, { status: "SUCCEEDED", outcome: "Done" });
    const claims = await Promise.all(["one", "two", "three"].map((worker) => claimRun(world.db, secondId, worker)));
    expect(claims.filter(Boolean)).toHaveLength(1);
  });

  test("a renewed lease holds, an expired one requeues its run, and its old holder can no longer write", async () => {
    const world = makeWorld(database);
    const { first } = await twoRunsOfOneJob(world);
    const expire = () => world.db.lease.updateMany({ data: { expiresAt: new Date(0) } });

    await expire();
    await renewLease(world.db, first);
    expect(await requeueAbandoned(world.db, "expired")).toBe(0);
    await expire();
    expect(await requeueAbandoned(world.db, "expired")).toBe(1);

    expect(await claimRun(world.db, first.run.id, "two")).not.toBeNull();
    await expect(renewLease(world.db, first)).rejects.toMatchObject({ code: "LEASE_LOST" });
    await endRun(world.db, first, { status: "FAILED", outcome: "From the dead" });
    expect((await world.db.run.findUnique({ where: { id: first.run.id } })).status).toBe("RUNNING");
  });

  test("a worker that has lost its lease commits nothing", async () => {
    const world = makeWorld(database);
    world.library.add(V1);
    await world.decide("runDailyJob", {});
    interrupt(world.services.lake, "loadRevision", "before", () => requeueAbandoned(world.db, "all"));
    await executeRun(world.services, (await world.db.run.findFirst()).id);
    expect(await world.services.lake.describeTable("ken_2016_lfs")).toMatchObject({ head: null });
  });
});

describe("retries", () => {
  test("an unforeseen failure is tried again later, by itself", async () => {
    const world = makeWorld(database);
    world.library.add(V1);
    interrupt(world.services.library, "list", "before", crash);
    await world.decide("runDailyJob", {});
    const { id } = await world.db.run.findFirst();
    await executeRun(world.services, id);
    const waiting = await world.db.run.findUnique({ where: { id } });
    expect(waiting.status).toBe("QUEUED");
    expect(await claimRun(world.db, id, "one", waiting.startedAt)).toBeNull();

    await world.work();
    expect(await world.db.run.findUnique({ where: { id } })).toMatchObject({ status: "SUCCEEDED", attempt: 2 });
  });

  test("after three attempts it waits for a person, whose retry is linked to it", async () => {
    const world = makeWorld(database);
    const list = vi.spyOn(world.services.library, "list").mockImplementation(crash);
    const failed = await world.sync();
    expect(failed).toMatchObject({ status: "FAILED", attempt: 3, outcome: "Input/output error" });

    list.mockRestore();
    const { retryId } = await world.act("retryRun", { runId: failed.id });
    expect(await world.db.run.findUnique({ where: { id: retryId } })).toMatchObject({
      status: "SUCCEEDED",
      retryOfId: failed.id,
    });
    expect(await world.inbox()).toEqual([]);
  });

  test("one slot that cannot be written leaves the others done", async () => {
    const world = makeWorld(database);
    for (const name of [named("GHA_2017_GLSS"), V1]) world.library.add(name);
    interrupt(world.services.lake, "replaceSlot", "before", crash);
    await world.takeIn();
    expect(await world.marks("all")).toEqual({ [V1]: 3 });
    expect(await world.inbox()).toEqual(["failed-job All stack job"]);
  });
});

test("a change, its audit event and its job commit together or not at all", async () => {
  const { db } = makeWorld(database);
  const change = (entry) =>
    makeChange(db, { name: "Ana" }, async ({ tx, audit, request }) => {
      await tx.person.create({ data: { name: "Ana" } });
      audit({ type: "job.requested", subject: "library", summary: "asked", ...entry });
      request({ job: "sync", subject: "library" });
    });
  const counts = async () => [await db.person.count(), await db.auditEvent.count(), await db.run.count()];

  await expect(change({ summary: "\0" })).rejects.toThrow();
  expect(await counts()).toEqual([0, 0, 0]);
  await change({});
  expect(await counts()).toEqual([1, 1, 1]);
  await expect(db.auditEvent.updateMany({ data: { actor: "Ben" } })).rejects.toThrow(/cannot be changed/);
  await expect(db.auditEvent.deleteMany()).rejects.toThrow(/cannot be changed/);
});

test("the worker takes over a dead worker's run, and does a monthly job that was missed", async () => {
  const world = makeWorld(database);
  const { db } = world;
  world.library.add(V1);
  await followFrom(db, "monthly-surveys", new Date(0));
  await world.decide("runDailyJob", {});
  await claimRun(db, (await db.run.findFirst()).id, "dead");
  await db.lease.updateMany({ data: { expiresAt: new Date(0) } });

  const worker = await startWorker(world.services, { heartbeatMs: 200 });
  onTestFinished(() => worker.stop().then(worker.drain));
  expect(await isWorkerAlive(db)).toBe(true);
  await expect.poll(async () => (await world.record(V1))?.ingested, SOON).toBe(true);
  await expect
    .poll(() => db.run.count({ where: { job: "monthly", requestedBy: "Schedule", status: "SUCCEEDED" } }), SOON)
    .toBe(1);
});
