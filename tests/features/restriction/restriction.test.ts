import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { reviewVersion } from "@/lib/application/version-review";
import { awaitingPurge, retryOpenPurges } from "@/lib/features/restriction/purge";
import { withDatabase } from "@/tests/support/database";
import { readSnapshot } from "@/tests/support/delta";
import { named, README, READMES } from "@/tests/support/library";
import { crash, interrupt, makeWorld } from "@/tests/support/world";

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
  "words are added that no parser knows": (world) =>
    world.library.writeReadme(V2, `${READMES.official}The NSO terminated our agreement`),
  "a second README is added in French": (world) => world.library.write(V2, "Doc/Lisez-moi.txt", "L'accord a pris fin."),
  "a README is added that has no text to read": (world) => world.library.write(V2, "Doc/LÉEME.pdf", "%PDF-1.4"),
  "a copy of its data arrives as Confidential under another name": (world) => {
    const renamed = world.library.add(named("KEN_2016_KLFS", 2), { readme: "confidential" });
    renameSync(world.library.dataFileOf(V2), world.library.dataFileOf(renamed));
    world.library.remove(V2);
  },
  "its folder has gone, and a README is added beside the raw data": (world) => {
    world.library.remove(V2);
    world.library.write("KEN_2016_LFS_V01_M", "Doc/LISEZMOI.txt", "L'accord a pris fin.");
  },
  "its folder is renamed and its README reworded at once": (world) => {
    const renamed = world.library.add(named("KEN_2016_KLFS", 2), { readme: `${READMES.official}The agreement ended` });
    renameSync(world.library.dataFileOf(V2), world.library.dataFileOf(renamed));
    world.library.remove(V2);
  },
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
  expect(await world.db.restriction.count({ where: { surveyId: "ken_2016_lfs" } })).toBe(
    /beside the raw data/.test(cause) ? 2 : 1,
  );
  expect(await awaitingPurge(world.db)).toEqual([]);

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

test("a README that is saved again with other spacing or encoding, or copied, restricts nothing", async () => {
  const world = await stackedTwice();
  const respaced = READMES.official.replaceAll("\r\n", "  \n").replace("Data access", "\nData\taccess");
  world.library.writeReadme(V2, Buffer.from(`\uFEFF${respaced}`, "utf16le"));
  world.library.write(V1, "Doc/ReadMe - Copy.txt", READMES.official);
  await world.sync();
  expect([await world.marks("ouo"), await world.inbox()]).toEqual([{ [OTHER]: 3, [V2]: 3 }, []]);
});

test("a change of wording is shown against what was approved, until a person has confirmed it", async () => {
  const world = await stackedTwice();
  const marked = async () =>
    (await reviewVersion(world.db, "deposit", { name: V2 })).newWording.filter(({ change }) => change);
  for (const ending of ["none", "none. The NSO terminated our agreement"]) {
    world.library.writeReadme(V2, READMES.official.replace("other", ending));
    await world.sync();
  }
  expect(await marked()).toEqual([
    { change: "removed", text: "other" },
    { change: "added", text: "none. The NSO terminated our agreement" },
  ]);
  await expect(world.approve(V2)).rejects.toThrow('added ". The NSO terminated our agreement"');
  await world.approve(V2, "Official Use", "That was about another survey");
  expect(await marked()).toEqual([]);
});

test("approving a restricted version as Confidential closes the one that had been reopened", async () => {
  const world = await stackedTwice();
  await world.act("restrict", RESTRICT);
  await world.approve(V2, "Official Use", "The office has agreed");
  expect(await world.marksOnDisk("ouo")).toEqual([OTHER, V2]);
  await world.approve(V1, "Confidential", "The office has changed its mind");
  expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);
});

describe("a restriction follows the bytes", () => {
  const RENAMED = named("KEN_2016_KLFS", 2);
  function copy(world) {
    world.library.add(RENAMED);
    cpSync(world.library.dataFileOf(V2), world.library.dataFileOf(RENAMED));
  }

  test("when a person marks the new name Confidential, and only once", async () => {
    const world = await stackedTwice();
    copy(world);
    await world.sync();
    await world.approve(RENAMED, "Confidential", "The office asked");
    expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);
    await world.approve(V2, "Official Use", "The office has agreed");
    await world.sync();
    expect(await world.marksOnDisk("ouo")).toEqual([OTHER, V2]);
  });

  test.for(["restrict", "withhold"])("to a new name whose README reads Official Use, after %s", async (act) => {
    const world = await stackedTwice();
    await world.act(act, RESTRICT);
    copy(world);
    await world.takeIn();
    await expect(world.approve(RENAMED)).rejects.toThrow(`same data file as ${V2}`);
    world.library.writeReadme(RENAMED, "confidential");
    await world.takeIn();
    expect((await world.record(RENAMED)).classification).toBeNull();
  });

  test("to a name that arrives after the country's restriction has ended", async () => {
    const world = await stackedTwice();
    await world.act("restrict", { ...RESTRICT, scope: "country" });
    await world.act("endRestriction", { id: (await world.db.restriction.findFirst()).id, reason: "For new surveys" });
    copy(world);
    await world.takeIn();
    expect(await world.record(RENAMED)).toMatchObject({ classification: null });
    await expect(world.approve(RENAMED)).rejects.toThrow(`same data file as ${V2}`);
  });

  test("to a reopened version of the restricted country, when it gets a file that is still closed", async () => {
    const world = await stackedTwice();
    world.library.add(RENAMED);
    await world.sync();
    await world.act("restrict", { ...RESTRICT, scope: "country" });
    await world.approve(RENAMED, "Official Use", "The office has agreed to this one");
    copy(world);
    await world.takeIn();
    expect(await world.record(RENAMED)).toMatchObject({ classification: null });
  });
});

describe("a release reads the READMEs again", () => {
  async function signed() {
    const world = await stackedTwice();
    const { id, digest } = await world.draftRelease("ouo");
    await world.act("signOff", { id, digest });
    return { ...world, publish: () => world.act("publish", { id, digest }) };
  }
  const away = (world) => renameSync(world.library.root, `${world.library.root}.away`);

  test.for(Object.keys(causes).slice(2))("and is not sent when %s", async (cause) => {
    const world = await signed();
    await causes[cause](world);
    await world.publish();
    expect(world.deposits()).toEqual([]);
  });

  test("also once its files have gone, before it goes live", async () => {
    const world = await signed();
    interrupt(world.services.lake, "withLocalPart", "after", () => world.library.writeReadme(V2, "confidential"));
    await world.publish();
    expect([world.deposits(), await world.marksOnDisk("ouo")]).toEqual([[], [OTHER]]);
  });

  test("and is refused when a survey has left the library since the sign-off, until a person has seen that", async () => {
    const world = await signed();
    world.library.remove(V2);
    await world.publish();
    expect(world.deposits()).toEqual([]);
    await world.act("dismissFolder", { path: (await world.find(V2)).version.row.path });
    await world.publish();
    expect(world.deposits()).toHaveLength(1);
  });

  test("and is refused until the library answers", async () => {
    const world = await signed();
    away(world);
    await world.publish();
    expect(world.deposits()).toEqual([]);
    renameSync(`${world.library.root}.away`, world.library.root);

    world.library.write(V2, "Doc/ReadMe new.txt", "locked");
    const locked = vi.spyOn(world.services.library, "withLocalCopy").mockImplementation(crash);
    await world.publish();
    expect(world.deposits()).toEqual([]);
    locked.mockRestore();
    world.library.remove(V2, "Doc/ReadMe new.txt");
    await world.publish();
    expect(world.deposits()).toHaveLength(1);
  });
});

test("a series' restriction covers its panel, and a later survey says who restricted it and why", async () => {
  const world = makeWorld(database);
  const [panel, other] = [named("KEN_2016-2019_LFS-Urban-Panel"), named("KEN_2005-2007_KIHBS-Panel")];
  for (const name of [V1, panel, other]) world.library.add(name);
  await world.takeIn();
  await world.act("restrict", { ...RESTRICT, scope: "series" });
  expect((await world.record(panel)).classification).toBe("Confidential");
  expect((await world.record(other)).classification).toBe("Official Use");

  const later = world.library.add(named("KEN_2020_LFS"));
  await world.sync();
  await expect(world.approve(later)).rejects.toThrow(/Ana restricted every LFS of KEN on \S+: The office asked\./);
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
  const withLocalCopy = library.withLocalCopy;
  const locked = vi
    .spyOn(library, "withLocalCopy")
    .mockImplementation((file, read) => (file.path.endsWith(".docx") ? crash() : withLocalCopy(file, read)));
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

  test("a country's restriction ends only by a person's act, which frees later arrivals and opens nothing", async () => {
    const world = makeWorld(database);
    world.library.add(V1);
    await world.sync();
    await world.act("restrict", { ...RESTRICT, scope: "country" });
    await world.approve(V1, "Official Use", "The office has agreed");
    const during = world.library.add(named("KEN_2018_KCHS"));
    await world.sync();

    const end = { id: (await world.db.restriction.findFirst()).id, reason: "A new agreement" };
    await world.act("endRestriction", end);
    await expect(world.act("endRestriction", end)).rejects.toMatchObject({ code: "STALE" });
    await world.act("restrict", RESTRICT);
    const later = world.library.add(named("KEN_2017_KCHS"));
    await world.takeIn();
    expect(await world.marksOnDisk("ouo")).toEqual([later]);
    await expect(world.approve(during)).rejects.toMatchObject({ code: "REASON_NEEDED" });
    await expect(world.db.restriction.deleteMany()).rejects.toThrow("cannot be changed");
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

  test("a slot that cannot be emptied stops neither the others nor their purge", async () => {
    const world = await stackedTwice();
    const { lake } = world.services;
    const replaceSlot = lake.replaceSlot.bind(lake);
    vi.spyOn(lake, "replaceSlot").mockImplementation((stack, slot, ...rest) =>
      slot.country === "GHA" ? crash() : replaceSlot(stack, slot, ...rest),
    );
    await world.decide("restrict", { ...RESTRICT, surveyId: "gha_2017_glss" });
    await world.act("restrict", RESTRICT);
    expect(await world.marksOnDisk("ouo")).toEqual([OTHER]);
    expect(await world.inbox()).toEqual(
      expect.arrayContaining(["purge gha_2017_glss", "failed-job Official Use stack job"]),
    );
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

test("a withheld survey leaves the Official Use stack's history, and all that holds it comes to the inbox", async () => {
  const world = await stackedTwice();
  const confidential = world.library.add(named("THA_2021_LFS"), { readme: "confidential" });
  await world.takeIn();
  for (const name of [V2, confidential, OTHER]) await world.deposit(name);
  for (const stack of ["all", "ouo"]) await world.release(stack);
  for (const surveyId of ["ken_2016_lfs", "tha_2021_lfs"])
    await world.act("withhold", { surveyId, reason: "In doubt" });

  expect([await world.marksOnDisk("ouo"), await world.faults()]).toEqual([[OTHER], []]);
  expect((await world.inbox({ kind: "exposure" })).sort()).toEqual(
    ["GLD_HARMONIZED_ALL_V1", "GLD_HARMONIZED_OUO_V1", V2, confidential].map((name) => `exposure ${name}`),
  );
  for (const surveyId of ["ken_2016_lfs", "tha_2021_lfs"])
    await world.act("liftWithholding", { surveyId, reason: "Sound" });
  expect(await world.inbox({ kind: "exposure" })).toEqual([]);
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
