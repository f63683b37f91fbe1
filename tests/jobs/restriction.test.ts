import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { retryOpenPurges } from "@/lib/stacking/retry-purges";
import { withDatabase } from "../support/database";
import { readSnapshot } from "../support/delta";
import { named, README, READMES } from "../support/library";
import { crash, interrupt, makeWorld } from "../support/world";

const database = withDatabase();
const [V1, V2, V3] = [1, 2, 3].map((adaptation) => named("KEN_2016_LFS", adaptation));
const OTHER = named("GHA_2017_GLSS");
const RESTRICT = { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" };

/** V1 was stacked, then V2 took its place, so both are in the history. */
async function stackedTwice() {
  const world = makeWorld(database);
  for (const name of [V1, OTHER]) world.library.add(name);
  await world.takeIn();
  world.library.add(V2);
  await world.takeIn();
  expect(await world.marksOnDisk("ouo")).toEqual([OTHER, V1, V2]);
  return world;
}

const causes = {
  "a person changes one version to Confidential": (world) => world.approve(V1, "Confidential", "The office asked"),
  "a person restricts it": (world) => world.act("restrict", RESTRICT),
  "a new version reads Confidential": (world) => world.library.add(V3, { readme: "confidential" }),
  "a new folder has a Confidential README and no data yet": (world) => world.library.writeReadme(V3, "confidential"),
  "an approved README turns Confidential": (world) => world.library.writeReadme(V2, "confidential"),
  "an approved README is blanked": (world) => world.library.writeReadme(V1, "unfilled"),
  "an approved README is deleted": (world) => world.library.remove(V2, README),
  "a contrary README is added": (world) => world.library.write(V2, "Doc/Technical/ReadMe.txt", READMES.confidential),
};

test.for(Object.keys(causes))("when %s, no version or file of the Official Use stack has its rows", async (cause) => {
  const world = await stackedTwice();
  const history = await Promise.all(
    [...Array(world.commits("all")).keys()].map((version) => world.marks("all", version)),
  );
  await causes[cause](world);
  await world.sync();

  expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);
  expect(await world.stacks()).toEqual({ all: { [OTHER]: 3, [V2]: 3 }, ouo: { [OTHER]: 3 } });
  expect(await Promise.all(history.map((_, version) => world.marks("all", version)))).toEqual(history);
  for (const name of [V1, V2]) expect((await world.record(name)).classification).toBe("Confidential");
  expect(await world.db.restriction.findMany()).toMatchObject([{ purgedAt: expect.any(Date) }]);

  const log = join(world.tableDir("ouo"), "_delta_log");
  expect(
    readdirSync(log)
      .map((name) => readFileSync(join(log, name), "latin1"))
      .join(),
  ).not.toMatch(/minValues|maxValues|#0/);
});

test("a version that waited or arrived during a restriction is not reopened with another, but a later one is", async () => {
  const world = makeWorld(database);
  for (const name of [V1, V2]) world.library.add(name);
  await world.sync();
  await world.act("restrict", RESTRICT);
  world.library.add(V3);
  await world.sync();
  await world.approve(V1, "Official Use", "The office has agreed to the first");
  const later = world.library.add(named("KEN_2016_LFS", 4));
  await world.takeIn();
  expect(await world.marks("ouo")).toEqual({ [later]: 3 });
  for (const name of [V2, V3]) await expect(world.approve(name)).rejects.toMatchObject({ code: "REASON_NEEDED" });
});

test("a README that changes and still reads Official Use restricts nothing", async () => {
  const world = await stackedTwice();
  world.library.writeReadme(V2, `${READMES.official}Contact: the labour division`);
  await world.sync();
  expect(await world.marks("ouo")).toEqual({ [OTHER]: 3, [V2]: 3 });
});

test.for([
  ["series", [named("KEN_2005_KIHBS"), OTHER]],
  ["country", [OTHER]],
])("a whole %s can be restricted", async ([scope, left]) => {
  const world = makeWorld(database);
  for (const name of [V1, named("KEN_2019_LFS"), named("KEN_2005_KIHBS"), OTHER]) world.library.add(name);
  await world.takeIn();
  await world.act("restrict", { ...RESTRICT, scope });
  expect(await world.marksOnDisk("ouo")).toEqual(left.sort());
});

test("a README that cannot be opened does not hold up another that restricts", async () => {
  const world = await stackedTwice();
  world.library.write(V2, "Doc/ReadMe old.docx", "locked");
  world.library.writeReadme(V2, "confidential");
  const { library } = world.services;
  const lend = library.lend;
  const locked = vi
    .spyOn(library, "lend")
    .mockImplementation((file, read) => (file.path.endsWith(".docx") ? crash() : lend(file, read)));
  expect((await world.sync()).status).toBe("PARTIAL");
  expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);

  await world.approve(V2, "Confidential", "So it says");
  expect((await world.draft(V2)).problem).toMatch(/README/);
  locked.mockRestore();
  expect((await world.sync()).status).toBe("SUCCEEDED");
});

test("a README beside the raw data restricts even after the version's own folder is gone", async () => {
  const world = makeWorld(database);
  const master = (readme) => world.library.write("KEN_2016_LFS_V01_M", README, READMES[readme]);
  world.library.add(V1, { readme: null });
  master("official");
  await world.takeIn();
  expect(await world.marksOnDisk("ouo")).toEqual([V1]);
  world.library.remove(V1);
  master("confidential");
  await world.sync();
  expect(await world.marksOnDisk("ouo")).toEqual([]);
});

test("a version can be made Confidential while a new file of it waits to be ingested", async () => {
  const world = await stackedTwice();
  world.library.writeData(V2, { mark: "new" });
  await world.draft(V1);
  await expect(world.approve(V2, "Official Use", "Fine")).rejects.toMatchObject({ code: "NOT_INGESTED" });
  await world.approve(V2, "Confidential", "The office asked");
  expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);
});

describe("opening up needs a person", () => {
  test("a later survey of a restricted country is not clean, nor is a version whose README once read Confidential", async () => {
    const world = makeWorld(database);
    world.library.add(V1);
    world.library.add(OTHER, { readme: "confidential" });
    await world.sync();
    await world.act("restrict", { ...RESTRICT, scope: "country" });
    world.library.add(named("KEN_2017_KCHS"));
    world.library.writeReadme(OTHER, "official");
    await world.takeIn();
    expect(await world.marksOnDisk("ouo")).toEqual([]);
  });

  test("a country's restriction that was lifted does not come back with that of one survey", async () => {
    const world = makeWorld(database);
    world.library.add(V1);
    await world.sync();
    await world.act("restrict", { ...RESTRICT, scope: "country" });
    await world.approve(V1, "Official Use", "The office has agreed");
    await world.act("restrict", RESTRICT);
    const later = world.library.add(named("KEN_2017_KCHS"));
    await world.takeIn();
    expect(await world.marksOnDisk("ouo")).toEqual([later]);
  });

  test("neither the README changing back nor bulk approval does it, and a reason opens one version only", async () => {
    const world = await stackedTwice();
    world.library.writeReadme(V2, "confidential");
    await world.sync();
    world.library.writeReadme(V2, "official");
    await world.takeIn();
    expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);
    expect(await world.inbox()).toEqual([`restricted ${V2}`]);

    await expect(world.approve(V2, "Official Use")).rejects.toMatchObject({ code: "REASON_NEEDED" });
    await world.approve(V2, "Official Use", "The README was edited by mistake");
    expect(await world.marks("ouo")).toEqual({ [OTHER]: 3, [V2]: 3 });
    expect((await world.record(V1)).classification).toBe("Confidential");
  });

  test("a new version, or a new file, of a restricted survey is not clean", async () => {
    const world = makeWorld(database);
    world.library.add(V1);
    await world.sync();
    await world.act("restrict", RESTRICT);
    world.library.add(OTHER, { mark: "old" });
    await world.takeIn();
    await world.approve(OTHER, "Confidential", "The office asked");

    world.library.add(V2);
    world.library.writeData(OTHER, { mark: "new" });
    await world.takeIn();
    expect(await world.marksOnDisk("ouo")).toEqual([]);
  });

  test("an override cannot put a Confidential version into the Official Use stack", async () => {
    const world = await stackedTwice();
    await world.act("restrict", RESTRICT);
    await world.override("KEN-2016", [V1]);
    expect(await world.stacks()).toEqual({ all: { [OTHER]: 3, [V1]: 3 }, ouo: { [OTHER]: 3 } });
  });
});

describe("restricting never waits", () => {
  test("it is open, at the top of the inbox, until the purge is verified", async () => {
    const world = await stackedTwice();
    const purge = vi.spyOn(world.services.lake, "purge").mockImplementation(crash);
    await world.act("restrict", RESTRICT);
    expect(await world.inbox()).toEqual([
      "purge ken_2016_lfs",
      "failed-job Official Use stack job",
      `restricted ${V2}`,
    ]);
    expect((await world.faults()).map((fault) => fault.rule)).toEqual(["no leak", "no leak"]);

    purge.mockRestore();
    await world.sync();
    expect(await world.inbox()).toEqual([`restricted ${V2}`]);
    expect(await world.faults()).toEqual([]);
  });

  test("it needs neither the library, nor the cache, nor the survey tables, even beside another survey in its slot", async () => {
    const world = makeWorld(database);
    const [mainland, zanzibar] = [named("TZA_2014_ILFS-TAN"), named("TZA_2014_ILFS-ZNZ")].map((name) =>
      world.library.add(name),
    );
    await world.takeIn();
    await world.override("TZA-2014", [mainland, zanzibar]);
    for (const dir of [world.library.root, join(world.dataDir, "cache"), world.tableDir("tza_2014_ilfs_tan")])
      rmSync(dir, { recursive: true });

    await world.act("restrict", { ...RESTRICT, surveyId: "tza_2014_ilfs_znz" });
    expect(await world.marksOnDisk("ouo")).toEqual([mainland]);
  });

  test("the daily job asks for the purge before it ingests anything", async () => {
    const world = await stackedTwice();
    world.library.add(V3, { readme: "confidential" });
    let onDisk;
    interrupt(world.services.lake, "loadRevision", "before", async () => {
      await world.work({ job: "stack" });
      onDisk = await world.marksOnDisk("ouo");
    });
    await world.sync();
    expect(onDisk).toEqual([OTHER]);
  });

  test.for(["before", "after"] as const)(
    "one made just %s its slot is written is honoured by that same run",
    async (when) => {
      const world = makeWorld(database);
      world.library.add(V1);
      await world.sync();
      await world.decide("approveVersions", { versions: [await world.shown(V1)], stack: true });
      const { id } = await world.db.run.findFirst({ where: { subject: "ouo", status: "QUEUED" } });

      interrupt(world.services.lake, "replaceSlot", when, () => world.decide("restrict", RESTRICT));
      await world.work({ id });
      expect(await world.marksOnDisk("ouo")).toEqual([]);
      expect(world.commits("ouo")).toBe(when === "before" ? 1 : 3);
    },
  );
});

test("a withheld survey is in neither stack and is never drafted, until a person brings it back", async () => {
  const world = await stackedTwice();
  await world.act("withhold", { surveyId: "ken_2016_lfs", reason: "The weights are in doubt" });
  world.library.add(V3);
  await world.takeIn();
  expect(await world.stacks()).toEqual({ all: { [OTHER]: 3 }, ouo: { [OTHER]: 3 } });
  expect(await world.inbox()).toEqual([]);
  await expect(world.draft(V2)).rejects.toMatchObject({ code: "NOT_DRAFTABLE" });
  await expect(world.override("KEN-2016", [V2])).rejects.toMatchObject({ code: "NOT_ELIGIBLE" });

  await world.act("liftWithholding", { surveyId: "ken_2016_lfs", reason: "Fixed" });
  expect(await world.marks("all")).toEqual({ [OTHER]: 3 });
  await world.takeIn();
  expect(await world.marks("all")).toEqual({ [OTHER]: 3, [V3]: 3 });
});

describe("verify reads the lake itself", () => {
  test("it finds a Confidential file that was copied under the Official Use stack, which the next run purges", async () => {
    const world = makeWorld(database);
    world.library.add(V1, { readme: "confidential" });
    await world.takeIn();
    expect(await world.faults()).toEqual([]);

    cpSync(readSnapshot(world.tableDir("all")).files[0].localPath, join(world.tableDir("ouo"), "copied.parquet"));
    expect(await world.faults()).toContainEqual({ rule: "no leak", message: expect.stringContaining(V1) });
    await world.sync();
    expect(await world.faults()).toEqual([]);
  });

  test("a stack's lost file is put back by the next daily job", async () => {
    const world = await stackedTwice();
    rmSync(readSnapshot(world.tableDir("ouo")).files[0].localPath);
    await world.sync();
    expect(await world.faults()).toEqual([]);
  });

  test("it finds a stack that lacks a decided revision, or holds another's rows", async () => {
    const world = await stackedTwice();
    const [first, second] = readSnapshot(world.tableDir("all")).files;
    rmSync(first.localPath);
    cpSync(second.localPath, first.localPath);
    expect((await world.faults()).map((fault) => fault.rule)).toContain("exact stacks");
  });
});

test("a purge that failed is asked for again, after a pause, until it is verified", async () => {
  const world = makeWorld(database);
  world.library.add(named("KEN_2016_LFS"));
  await world.takeIn();
  const purge = vi.spyOn(world.services.lake, "purge").mockRejectedValue(new Error("The warehouse is away"));
  await world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" });
  purge.mockRestore();
  async function after(minutes) {
    await retryOpenPurges(world.db, new Date(Date.now() + minutes * 60_000));
    await world.work();
    return world.marksOnDisk("ouo");
  }
  expect([await after(1), await after(6)]).toEqual([[named("KEN_2016_LFS")], []]);
  const runs = await world.db.run.count();
  await after(60);
  expect(await world.db.run.count()).toBe(runs);
});
