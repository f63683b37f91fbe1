import {
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { listFiles } from "@/lib/base/disk";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeRestorable } from "@/tests/support/restorable";
import { scratch } from "@/tests/support/scratch";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [KEN, GHA] = [named("KEN_2016_LFS"), named("GHA_2017_GLSS")];

async function deposited() {
  const world = makeWorld(database);
  for (const name of [KEN, GHA]) world.library.add(name);
  await world.takeIn();
  const sent = await world.deposit(KEN);
  return {
    ...world,
    sent,
    folder: join(world.dataDir, "catalog"),
    away: join(scratch(), "catalog"),
    withdraw: () => world.act("withdraw", { id: sent.id, reason: "Restricted" }),
    state: () => world.db.publication.findUnique({ where: { id: sent.id } }),
    restrict: () => world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" }),
    /** The first release kept no note of the folder. */
    forgetFolder: () => world.db.note.deleteMany({ where: { owner: "catalog deposit" } }),
    async check() {
      await world.act("checkCatalog", {});
      return world.db.run.findFirst({ where: { job: "check" }, orderBy: { id: "desc" } });
    },
  };
}

describe("a deposit folder that is out of reach", () => {
  test.for([
    ["nothing", () => {}],
    ["an empty folder", mkdirSync],
    ["a dangling link", (folder) => symlinkSync(`${folder}-unmounted`, folder)],
  ])("with %s in its place, a withdrawal fails and stays a risk until it is back", async ([, fill]) => {
    const world = await deposited();
    await world.restrict();
    renameSync(world.folder, world.away);
    fill(world.folder);

    for (const before of [() => {}, world.forgetFolder]) {
      await before();
      expect(await world.services.catalog.probe()).toMatchObject([{ ok: false }]);
      await world.withdraw();
      expect(await world.state()).toMatchObject({ status: "WITHDRAWING", problem: expect.stringContaining("reach") });
      expect((await world.inbox())[0]).toBe(`exposure ${KEN}`);
    }
    expect(await world.db.auditEvent.count({ where: { type: "publication.withdrawn" } })).toBe(0);

    rmSync(world.folder, { recursive: true, force: true });
    renameSync(world.away, world.folder);
    await world.sync();
    expect([(await world.state()).status, readdirSync(world.folder)]).toEqual(["WITHDRAWN", []]);
  });

  test("is not made anew by a probe or a deposit, and its studies are not called lost", async () => {
    const world = await deposited();
    renameSync(world.folder, world.away);
    await world.services.catalog.probe();
    expect(await world.deposit(GHA)).toMatchObject({ status: "FAILED", sentAt: null });
    expect([(await world.check()).status, existsSync(world.folder)]).toEqual(["FAILED", false]);
    expect((await world.state()).status).toBe("PUBLISHED");
  });

  test("a copy takes its place only if it is whole", async () => {
    const world = await deposited();
    const other = await world.deposit(GHA);
    renameSync(world.folder, world.away);
    cpSync(join(world.away, other.idno), join(world.folder, other.idno), { recursive: true });
    await world.withdraw();
    expect((await world.state()).status).toBe("WITHDRAWING");

    cpSync(world.away, world.folder, { recursive: true });
    await world.withdraw();
    expect([(await world.state()).status, world.deposits()]).toEqual(["WITHDRAWN", [other.idno]]);
  });

  test("a restore goes on without it, and calls no deposit gone", async () => {
    const world = await makeRestorable(database, [KEN, GHA]);
    await world.deposit(KEN);
    await world.backUp();
    await world.deposit(GHA);
    await world.release("ouo");
    renameSync(join(world.dataDir, "catalog"), join(scratch(), "catalog"));
    await world.restore("readable");

    const sent = () => world.db.publication.findMany({ where: { sentAt: { not: null } } });
    for (const { id } of await sent()) await world.act("withdraw", { id, reason: "Wrong" });
    expect((await sent()).map(({ status }) => status)).toEqual(Array(3).fill("WITHDRAWING"));
  });

  test("an admin can give it up, once, and on record", async () => {
    const world = await deposited();
    rmSync(world.folder, { recursive: true });
    await world.act("acceptDepositFolder", { reason: "The disk was destroyed" });
    expect(await world.db.auditEvent.count({ where: { reason: "The disk was destroyed" } })).toBe(1);
    expect(await world.inbox()).toEqual([`failed-sending ${KEN}`]);
    await world.withdraw();
    expect((await world.state()).status).toBe("WITHDRAWN");

    const { id } = await world.deposit(GHA);
    renameSync(world.folder, world.away);
    await world.act("withdraw", { id, reason: "Wrong" });
    expect((await world.publicationOf(GHA)).status).toBe("WITHDRAWING");
  });
});

test("a study that was deleted by hand from the folder that we know is gone", async () => {
  const world = await deposited();
  rmSync(world.sent.location, { recursive: true });
  await world.withdraw();
  expect((await world.state()).status).toBe("WITHDRAWN");
});

describe("a withdrawn study", () => {
  test("that comes back is in the inbox, and is withdrawn again", async () => {
    const world = await deposited();
    cpSync(world.folder, world.away, { recursive: true });
    await world.restrict();
    await world.withdraw();
    cpSync(world.away, world.folder, { recursive: true });

    await world.decide("runDailyJob", {});
    for (const job of ["sync", "check"]) await world.work({ job });
    expect((await world.inbox())[0]).toBe(`exposure ${KEN}`);
    await world.work();
    expect([(await world.state()).status, world.deposits()]).toEqual(["WITHDRAWN", []]);
    expect(await world.inbox()).toContain("failed-job Catalog check");
    expect((await world.check()).status).toBe("SUCCEEDED");
  });

  test("is not taken for its successor, nor for somebody else's folder", async () => {
    const world = await deposited();
    await world.withdraw();
    mkdirSync(world.sent.location);
    expect([(await world.check()).status, world.deposits()]).toEqual(["SUCCEEDED", [world.sent.idno]]);
    rmSync(world.sent.location, { recursive: true });
    await world.deposit(KEN);
    expect([(await world.check()).status, world.deposits()]).toEqual(["SUCCEEDED", [world.sent.idno]]);
  });
});

test("a deposit shares no file, and the regular check undoes the links of an earlier one", async () => {
  const world = await deposited();
  const release = await world.release("ouo");
  const shared = async () =>
    (await listFiles(world.folder)).filter((path) => statSync(join(world.folder, path)).nlink > 1);
  expect(await shared()).toEqual([]);

  const [part, link] = [join(release.location, "gld_harmonized_ouo_KEN.zip"), join(scratch(), "part.zip")];
  linkSync(part, link);
  expect((await world.check()).outcome).toContain("each is as published");
  expect([await shared(), readFileSync(part)]).toEqual([[], readFileSync(link)]);
});

test("each regular check hashes a share of the deposits, so that a flipped bit is found in turn", async () => {
  const world = await deposited();
  const last = await world.deposit(GHA);
  const readBack = vi.spyOn(world.services.catalog, "readBack");
  for (let round = 0; round < 3; round++) await world.check();
  const hashed = readBack.mock.calls.filter(([, look]) => look === "full").map(([{ idno }]) => idno);
  expect(hashed).toEqual([world.sent.idno, last.idno, world.sent.idno]);

  const path = join(last.location, `${GHA}_ALL.dta`);
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
  await world.check();
  expect(await world.inbox()).toEqual([`failed-sending ${GHA}`]);
});

test("a deposit that a restore put on record is hashed too", async () => {
  const world = await deposited();
  await world.db.publication.update({ where: { id: world.sent.id }, data: { isAdopted: true, record: null } });
  expect((await world.check()).outcome).toContain("each is as published");
  writeFileSync(join(world.sent.location, `${KEN}_ALL.dta`), "Damaged");
  await world.check();
  expect((await world.state()).problem).toContain(`${KEN}_ALL.dta differs from its manifest.`);
});
