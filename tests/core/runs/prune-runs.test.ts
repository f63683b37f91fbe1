import { expect, test } from "vitest";
import { withDatabase } from "@/tests/support/database";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();

test("the daily job deletes runs of over 90 days with their events, but not the last of a kind", async () => {
  const world = makeWorld(database);
  const add = async (days, job, subject, status) => {
    const at = new Date(Date.now() - days * 86_400_000);
    const events = { create: { at, level: "info", message: "Done." } };
    const data = { job, subject, status, requestedBy: "Ana", requestedAt: at, notBefore: at, finishedAt: at, events };
    return (await world.db.run.create({ data })).id;
  };
  await add(200, "status", "teams", "FAILED");
  await add(91, "status", "connections", "SUCCEEDED");
  const kept = [
    await add(150, "status", "teams", "FAILED"),
    await add(120, "monthly", "surveys", "SUCCEEDED"),
    await add(89, "status", "connections", "SUCCEEDED"),
    await add(1, "status", "connections", "SUCCEEDED"),
  ];
  const inbox = await world.inbox();

  const { id } = await world.sync();
  const runs = await world.db.run.findMany({ where: { id: { lt: id } }, orderBy: { id: "asc" } });
  expect(runs.map((run) => run.id)).toEqual(kept);
  expect(await world.db.runEvent.count({ where: { runId: { lt: id } } })).toBe(kept.length);
  expect(inbox).toHaveLength(1);
  expect(await world.inbox()).toEqual(inbox);
});
