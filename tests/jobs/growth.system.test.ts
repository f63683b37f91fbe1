import { describe, expect, test } from "vitest";
import { dueRuns } from "@/lib/core/runs/runs";
import { slotsToApprove, versionsToApprove } from "@/lib/features/review/bulk-approval";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();

/** A world that tells how many queries some work made, and how many bytes of rows came back. */
function meteredWorld() {
  let used = { queries: 0, bytes: 0 };
  async function $allOperations({ args, query }) {
    const result = await query(args);
    used.queries++;
    used.bytes += JSON.stringify(result ?? null, (_, value) => (typeof value === "bigint" ? 0 : value)).length;
    return result;
  }
  const world = makeWorld({ ...database, db: database.db.$extends({ query: { $allOperations } }) });
  async function costOf(work) {
    used = { queries: 0, bytes: 0 };
    await work();
    return { ...used };
  }
  const addYears = (country, count) =>
    Array.from({ length: count }, (_, index) => world.library.add(named(`${country}_${2000 + index}_LFS`)));
  return { ...world, costOf, addYears };
}

test("a bulk approval of versions, and of slots, takes as many queries for eight as for two", async () => {
  const { db, addYears, sync, decide, costOf } = meteredWorld();
  addYears("KEN", 2);
  addYears("GHA", 8);
  await sync();
  async function queriesFor(country) {
    const listed = (await versionsToApprove(db, { ids: [] })).filter(({ name }) => name.startsWith(country));
    const versions = listed.map(({ shown }) => shown);
    const approving = await costOf(() => decide("approveClean", { versions }));
    const slots = (await slotsToApprove(db, { ids: [] })).filter(({ id }) => id.startsWith(country));
    return [approving.queries, (await costOf(() => decide("approveRoutineSlots", { slots }))).queries];
  }

  expect(await queriesFor("GHA")).toEqual(await queriesFor("KEN"));
  expect(await db.slot.count({ where: { state: "stacked" } })).toBe(10);
});

test("a draft reads nothing of other surveys, and a daily job nothing of a draft's contents", async () => {
  const { db, addYears, takeIn, sync, draft, costOf } = meteredWorld();
  const [name] = addYears("KEN", 1);
  await takeIn();
  const { id } = await draft(name);
  const alone = await costOf(() => draft(name));

  addYears("GHA", 8);
  await sync();
  const cells = { create: { column: "geog_coverage", value: "x".repeat(5000), by: "Ana", at: new Date() } };
  await db.metadataRow.create({ data: { country: "GHA", survey: "LFS", cells } });
  expect((await costOf(() => draft(name))).bytes).toBeLessThan(alone.bytes + 1000);

  await db.publication.update({ where: { id }, data: { dictionary: "x".repeat(1_000_000) } });
  expect((await costOf(sync)).bytes).toBeLessThan(1_000_000);
});

describe("behind a run for each of 300 versions", () => {
  const now = new Date();
  async function queue(...last) {
    const sendings = Array.from({ length: 300 }, (_, index) => ({ job: "publish", subject: `survey/1/${index}` }));
    const waiting = { requestedBy: "Ana", requestedAt: now, notBefore: now };
    await database.db.run.createMany({ data: [...sendings, ...last].map((run) => ({ ...run, ...waiting })) });
  }
  const queuesAt = async (time) => [...new Set((await dueRuns(database.db, null, time)).map(({ queue }) => queue))];

  test("a purge and a release are found without reading them all", async () => {
    await queue({ job: "stack", subject: "ouo" }, { job: "publish", subject: "GLD_HARMONIZED_ALL_V1" });
    expect(await queuesAt(now)).toEqual(["publish", "stack-ouo", "publish-release"]);
    expect((await dueRuns(database.db)).length).toBeLessThan(100);
  });

  test("the summary tables wait, but no more than ten minutes", async () => {
    await queue({ job: "summary", subject: "lake" });
    expect(await queuesAt(now)).toEqual(["publish"]);
    expect(await queuesAt(new Date(now.getTime() + 10 * 60_000))).toEqual(["publish", "summary"]);
  });
});
