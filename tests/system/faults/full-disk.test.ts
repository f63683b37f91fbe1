import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { exportTo } from "@/cli/export";
import { makeChange } from "@/lib/application/make-change";
import { connect } from "@/lib/core/db/client";
import { startEmbeddedDatabase } from "@/lib/core/db/embedded/embedded-database";
import { migrate } from "@/lib/core/db/migrate";
import { migrationsDir, withDatabase } from "@/tests/support/database";
import { emptyDatabase } from "@/tests/support/empty-database";
import { named } from "@/tests/support/library";
import { describeWith } from "@/tests/support/outside";
import { ana, makeWorld, marksOf } from "@/tests/support/world";
import { csvRows } from "@/tests/support/zip";
import { smallDisk } from "./small-disk";

const database = withDatabase();
const [KENYA, GHANA] = [named("KEN_2016_LFS"), named("GHA_2017_GLSS")];
const BOTH = { [GHANA]: 3, [KENYA]: 3 };
const NAMES_THE_CAUSE = /^A disk is full: .* Free some space on it/;

async function onSmallDisk() {
  const disk = await smallDisk(2);
  const world = makeWorld(database, { disk: disk.path });
  for (const name of [KENYA, GHANA]) world.library.add(name);

  /** Starts something on a full disk, then runs the daily job with a little more room each time, until `job` succeeds. */
  async function squeeze(job, start, afterEachFailure) {
    disk.fill();
    await start();
    let failures = 0;
    for (let room = 4096, seen = 0; ; room *= 3, failures++) {
      const failed = await world.db.run.findMany({ where: { id: { gt: seen }, status: { not: "SUCCEEDED" } } });
      if (!failed.some((run) => run.job === job)) break;
      for (const { outcome } of failed) expect(outcome).toMatch(NAMES_THE_CAUSE);
      expect(await world.inbox()).not.toEqual([]);
      expect(readdirSync(world.dataDir, { recursive: true }).join("\n")).not.toMatch(
        /^(tmp|\.staging)\/|\.tmp$|\/work\//m,
      );
      await afterEachFailure();
      seen = Math.max(...failed.map(({ id }) => id));
      disk.fill(room);
      await world.sync();
    }
    disk.makeRoom();
    await world.sync();
    expect(failures).toBeGreaterThan(1);
    expect(await world.faults()).toEqual([]);
  }
  return { world, disk, squeeze };
}

describeWith(["mounts"], "a full disk", () => {
  test("stops an ingestion, and no file is blamed", async () => {
    const { world, squeeze } = await onSmallDisk();
    await squeeze("sync", world.sync, async () => {
      expect(await world.db.auditEvent.count({ where: { type: "version.ingestion-failed" } })).toBe(0);
    });
    expect([world.commits("ken_2016_lfs"), await world.marks("ken_2016_lfs")]).toEqual([1, { [KENYA]: 3 }]);
    expect(await world.inbox()).toEqual([`new-version ${GHANA}`, `new-version ${KENYA}`]);
  });

  test("stops stacking, and the decisions stand", async () => {
    const { world, squeeze } = await onSmallDisk();
    await world.sync();
    const versions = await Promise.all([KENYA, GHANA].map(world.shown));
    await squeeze(
      "stack",
      () => world.act("approveVersions", { versions, stack: true }),
      async () => expect(await world.marksOnDisk("all")).toEqual(Object.keys(await world.marks("all")).sort()),
    );
    expect([await world.stacks(), world.commits("all"), await world.inbox()]).toEqual([
      { all: BOTH, ouo: BOTH },
      3,
      [],
    ]);
  });

  test("leaves a restriction open at the top of the inbox, until a little room lets the rows out", async () => {
    const { world, disk } = await onSmallDisk();
    await world.takeIn();
    disk.fill();
    await world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" });
    expect((await world.inbox()).slice(0, 2)).toEqual(["purge ken_2016_lfs", "failed-job Official Use stack job"]);
    expect((await world.db.run.findFirst({ where: { status: "FAILED" } })).outcome).toMatch(NAMES_THE_CAUSE);

    // Too little for this version's table, so the purge must not wait for the daily job to succeed.
    world.library.add(named("THA_2021_LFS"), { rows: 20_000 });
    disk.fill(16_384);
    expect((await world.sync()).status).toBe("FAILED");
    expect(await world.marksOnDisk("ouo")).toEqual([GHANA]);
    expect(await world.inbox()).not.toContain("purge ken_2016_lfs");
  });

  test("stops a release's export, which cannot be signed until the daily job has finished it", async () => {
    const { world, squeeze } = await onSmallDisk();
    await world.takeIn();
    await squeeze(
      "release",
      () => world.draftRelease("ouo"),
      async () =>
        expect((await world.releaseOf("ouo")).publication).toMatchObject({
          digest: null,
          problem: expect.stringMatching(NAMES_THE_CAUSE),
        }),
    );
    const { id, idno, name } = await world.release("ouo");
    const parts = ["GHA", "KEN"].map((country) => world.deposited(idno, `gld_harmonized_ouo_${country}.zip`));
    expect(marksOf(csvRows(parts))).toEqual(BOTH);

    // The export command's own folder, on another disk. Its first part fits.
    vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const target = await smallDisk(1);
    const dir = join(target.path, "export");
    const act = async () => ({ runs: [], result: await world.act("rebuildRelease", { id }) });
    const exportIt = () => exportTo({ ...world.curator, services: world.services, act }, name, dir);
    target.fill(4096);
    await expect(exportIt()).rejects.toThrow(`A disk is full: there is no room to write to ${dir}.`);
    expect(readdirSync(dir)).toEqual([]);
    target.makeRoom();
    vi.spyOn(process.stdout, "write").mockReturnValue(true);
    await exportIt();
    expect(readdirSync(dir)).toContain("gld_harmonized_ouo_KEN.zip");
  });

  test("stops a deposit, of which nothing shows, and the sign-off stands", async () => {
    const { world, squeeze } = await onSmallDisk();
    await world.takeIn();
    const signed = await world.sign(KENYA);
    await squeeze(
      "publish",
      () => world.act("publish", signed),
      async () => expect([world.deposits(), (await world.record(KENYA)).published]).toEqual([[], false]),
    );
    expect(await world.publicationOf(KENYA)).toMatchObject({ ...signed, status: "PUBLISHED", signedBy: "Ana" });
  });

  test("halts the embedded database, which loses nothing that it acknowledged and comes back by itself", async () => {
    const disk = await smallDisk(100);
    const folder = join(disk.path, "database");
    cpSync(emptyDatabase, folder, { recursive: true });
    const embedded = await startEmbeddedDatabase(folder);
    await migrate(embedded.url, migrationsDir);
    const db = connect(embedded.url);
    onTestFinished(() => db.$disconnect());

    const acknowledged = [];
    const decide = (summary, bytesOfLog = 0) =>
      makeChange(db, ana, async ({ tx, audit }) => {
        audit({ type: "version.commented", subject: KENYA, summary });
        await tx.$executeRaw`SELECT pg_logical_emit_message(true, '', repeat('x', ${bytesOfLog}::int))`;
      }).then(() => acknowledged.push(summary));
    const onRecord = async () => (await db.auditEvent.findMany({ orderBy: { id: "asc" } })).map((one) => one.summary);

    await decide("with room");
    disk.fill();
    await decide("within the log's last segment");
    await expect(decide("past its end", 17_000_000)).rejects.toMatchObject({ code: "DISK_FULL" });
    await expect(decide("while it is halted")).rejects.toMatchObject({ code: "DISK_FULL" });
    disk.makeRoom();
    await decide("with room again");
    expect(await onRecord()).toEqual(acknowledged);

    // It neither hangs as it stops, nor is obscure about why it cannot start.
    disk.fill();
    await expect(decide("past the next", 40_000_000)).rejects.toMatchObject({ code: "DISK_FULL" });
    await embedded.close();
    disk.fill();
    await expect(startEmbeddedDatabase(folder)).rejects.toThrow(`no room to write to the database in ${folder}`);
  });
});
