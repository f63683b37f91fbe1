import pg from "pg";
import { expect, test, vi } from "vitest";
import { makePreview } from "@/lib/application/preview";
import { commands } from "@/lib/application/registry";
import { readSetting } from "@/lib/core/db/settings";
import { clear, withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ana, makeWorld } from "@/tests/support/world";

// A restriction waits for whichever of these has its turn. `npm run bench -- drafts` times that wait.

const database = withDatabase();

/** The SQL of each bulk act on this many drafts. */
async function statementsWith(count) {
  await clear(database.db);
  const world = makeWorld(database);
  const { db } = world;
  const names = Array.from({ length: count }, (_, i) => world.library.add(named(`KEN_${2010 + i}_LFS`)));
  await world.takeIn();
  const versionIds = await Promise.all(names.map(world.idOf));
  const shown = () => db.publication.findMany({ where: { open: true }, select: { id: true, digest: true } });

  const statements = {};
  async function watch(name, act, then) {
    const spy = vi.spyOn(pg.Client.prototype, "query");
    await act();
    statements[name] = spy.mock.calls.map(([query]) => query.text ?? query);
    spy.mockRestore();
    expect(await db.publication.count({ where: { open: true, ...then } }), name).toBe(count);
  }
  const monthly = async (name, then) => {
    await world.decide("runMonthlyJob", { subject: "surveys" });
    await watch(name, () => world.work({ job: "monthly" }), then);
  };
  const decide = (command, input, then) => watch(command, () => world.decide(command, input), then);

  await monthly("monthly drafting", { status: "DRAFT" });
  await db.publication.deleteMany();
  await decide("prepareDrafts", { versionIds }, { status: "DRAFT" });
  await world.work();

  const publications = await shown();
  await watch("preview", () => makePreview(world.curator, ana, commands.signOffMany, { publications }), {});
  await decide("signOffMany", { publications, withMonthlyRun: true }, { status: "SIGNED_OFF" });
  await monthly("monthly sending", { status: "PUBLISHING" });
  await db.publication.updateMany({ data: { status: "FAILED", sentAt: new Date() } });
  await decide("publishMany", { publications }, { status: "PUBLISHING" });

  const base = await readSetting(db, "record");
  await decide("saveRecordSettings", { base, values: { ...base, funder: "Another" } }, { status: "DRAFT" });
  await world.work();
  await world.decide("signOffMany", { publications: await shown() });
  await decide("setCountryName", { code: "KEN", name: "Republic of Kenya" }, { signedBy: null, digest: null });
  return statements;
}

test("an act on many drafts takes no more statements than on two, and reads no record or dictionary of theirs", async () => {
  const [few, many] = [await statementsWith(2), await statementsWith(5)];
  for (const [act, statements] of Object.entries(many)) {
    expect.soft(few[act].length, act).toBeGreaterThan(0);
    expect.soft(statements.length, act).toBe(few[act].length);
    // There is at most one open release for each stack.
    const ofVersions = statements.filter((sql) => !sql.includes('"versionId" IS NULL'));
    expect
      .soft(
        ofVersions.filter((sql) => /"Publication"\."(record|dictionary)"/.test(sql)),
        act,
      )
      .toEqual([]);
  }
});
