import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openHost } from "@/jobs/runner/host";
import { explain } from "@/lib/base/errors";
import { readSettings } from "@/lib/core/settings/settings";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { describeWith } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";
import { makeWorld } from "@/tests/support/world";
import { smallDisk } from "./small-disk";

const database = withDatabase();
const KEN = named("KEN_2016_LFS");

/** What every command does first and last. */
async function runCommand(dataDir: string, library: string) {
  const settings = readSettings({ GLD_DATA_DIR: dataDir, GLD_LIBRARY: library, DATABASE_URL: database.url });
  await (await openHost(settings, () => {})).close();
}

test("a file in the place of a folder is named, with what to do", async () => {
  const world = makeWorld(database);
  const file = join(scratch(), "file");
  writeFileSync(file, "");
  for (const dataDir of [file, join(file, "data")])
    expect(await runCommand(dataDir, world.library.root).catch(explain)).toMatch(/^A file is in the way.*\/file.*Move/);

  world.library.add(KEN);
  await world.takeIn();
  writeFileSync(join(world.dataDir, "catalog"), "");
  expect((await world.deposit(KEN)).problem).toMatch(/^A file is in the way.*\/catalog.*Move/);
});

test("a tmp that is a link to someone else's folder is replaced, and that folder is left alone", async () => {
  const [dataDir, library, theirs] = [join(scratch(), "data"), scratch(), scratch()];
  await runCommand(dataDir, library);
  writeFileSync(join(theirs, "notes.txt"), "");
  rmSync(join(dataDir, "tmp"), { recursive: true });
  symlinkSync(theirs, join(dataDir, "tmp"));
  await runCommand(dataDir, library);
  expect([readdirSync(theirs), readdirSync(join(dataDir, "tmp"))]).toEqual([["notes.txt"], []]);
});

describeWith(["mounts"], "with a disk mounted on tmp", () => {
  test("commands start and empty it, and a survey goes all the way to its deposit and back", async () => {
    const mountPoint = join(scratch(), "data/tmp");
    mkdirSync(mountPoint, { recursive: true });
    const { path: tmp } = await smallDisk(20, mountPoint);
    const world = makeWorld(database, { disk: join(tmp, "../..") });
    await runCommand(world.dataDir, world.library.root);
    writeFileSync(join(tmp, "leftover"), "");
    await runCommand(world.dataDir, world.library.root);
    expect(readdirSync(tmp)).toEqual([]);

    world.library.add(KEN);
    await world.takeIn();
    const { id, status, problem } = await world.deposit(KEN);
    expect([status, problem]).toEqual(["PUBLISHED", null]);
    await world.act("withdraw", { id, reason: "Wrong" });
    expect([world.deposits(), await world.faults()]).toEqual([[], []]);
  });
});
