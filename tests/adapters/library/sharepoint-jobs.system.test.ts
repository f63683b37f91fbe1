import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { FolderLink } from "@/app/(pages)/surveys/[version]/folder-link";
import { openLibrary } from "@/lib/adapters/library/open-library";
import { openAdapterState } from "@/lib/core/db/adapter-state";
import { readSettings } from "@/lib/core/settings/settings";
import { SHAREPOINT, startGraphStandIn } from "@/tests/stand-ins/graph";
import { quickDataFolder, runCli } from "@/tests/support/cli";
import { withDatabase } from "@/tests/support/database";
import { libraryAt, named, README } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";
import { interrupt, makeWorld } from "@/tests/support/world";
import { quickClock } from "./libraries";

const database = withDatabase();
const [KEN, GHA, THA] = ["KEN_2016_LFS", "GHA_2017_GLSS", "THA_2021_LFS"].map((survey) => named(survey));

async function inSharePoint(...names) {
  const library = libraryAt(scratch());
  const graph = await startGraphStandIn(library.root);
  onTestFinished(graph.close);
  for (const name of names) library.add(name);
  const dataDownloads = () => graph.downloads.requests.filter(({ name }) => name?.endsWith(".dta")).length;
  return {
    library,
    graph,
    dataDownloads,
    move: (from, to) => renameSync(join(library.root, from), join(library.root, to)),
  };
}

/** For the tests in which requests are tried again. */
function impatientWorld(graph) {
  const world = makeWorld(database, { env: graph.env });
  const settings = readSettings({ ...graph.env, GLD_DATA_DIR: world.dataDir });
  world.services.library = openLibrary(settings, openAdapterState(world.db, "library"), quickClock());
  return world;
}

test("surveys go from SharePoint to the stacks and the catalog, with one data file on disk at a time", async () => {
  const { library, graph } = await inSharePoint(KEN, GHA, THA);
  library.writeReadme(THA, "confidential");
  const world = makeWorld(database, { env: graph.env });
  const copies = () => readdirSync(join(world.dataDir, "tmp")).filter((name) => name.startsWith("library-"));
  const seen = [];
  graph.downloads.next("whole", { of: /\.dta$/, times: 3, meanwhile: () => seen.push(copies().length) });

  await world.takeIn();
  expect(await world.stacks()).toEqual({ all: { [KEN]: 3, [GHA]: 3, [THA]: 3 }, ouo: { [KEN]: 3, [GHA]: 3 } });
  const { status, idno } = await world.deposit(KEN);
  expect(status).toBe("PUBLISHED");
  expect(world.deposited(idno, `${KEN}_ALL.dta`)).toEqual(readFileSync(library.dataFileOf(KEN)));
  expect([seen, copies()]).toEqual([[1, 1, 1], []]);

  const counts = () => [graph.requests, graph.downloads.requests, graph.entra.requests].map(({ length }) => length);
  const before = counts();
  expect((await world.sync()).outcome).toBe("3 versions: nothing changed.");
  expect(counts().map((count, index) => count - before[index])).toEqual([3, 0, 0]);

  // A draft looks at the library first, so it finds a README that changed since the daily job.
  library.writeReadme(GHA, "confidential");
  await world.draft(GHA);
  expect(await world.marks("ouo")).toEqual({ [KEN]: 3 });
});

test("renamed and moved folders are followed, and nothing is fetched, ingested or restricted again", async () => {
  const { library, graph, dataDownloads, move } = await inSharePoint(KEN, GHA);
  const world = impatientWorld(graph);
  await world.takeIn();
  const state = async () => [
    dataDownloads(),
    world.commits("ken_2016_lfs"),
    world.commits("ouo"),
    await world.stacks(),
  ];
  const before = await state();

  move("KEN", "Kenya");
  mkdirSync(join(library.root, "Archive"));
  move("GHA/GHA_2017_GLSS", "Archive/GHA_2017_GLSS");
  // Not even when a README cannot be had at its new place.
  graph.downloads.next("hang-up", { of: /ReadMe/, times: 8 });
  expect((await world.sync()).outcome).toBe("2 versions: 2 failed.");
  expect((await world.sync()).outcome).toBe("2 versions: 2 changed.");

  expect(await state()).toEqual(before);
  expect(await world.record(KEN)).toMatchObject({
    classification: "Official Use",
    dta_path: expect.stringMatching(/^Kenya\//),
  });
  expect(await world.draft(GHA)).toMatchObject({ digest: expect.any(String), problem: null });
});

test("a replaced data file is a new revision, and one that is only uploaded again is not", async () => {
  const { library, graph } = await inSharePoint(KEN, GHA);
  const world = makeWorld(database, { env: graph.env });
  await world.takeIn();
  library.writeData(KEN, { mark: "second" });
  const bytes = readFileSync(library.dataFileOf(GHA));
  rmSync(library.dataFileOf(GHA));
  library.write(GHA, `Data/Harmonized/${GHA}_ALL.dta`, bytes);

  expect((await world.sync()).outcome).toBe("2 versions: 2 changed, 1 ingested.");
  expect([await world.marks("ken_2016_lfs"), world.commits("gha_2017_glss")]).toEqual([{ second: 3 }, 1]);
  expect(await world.draft(GHA)).toMatchObject({ digest: expect.any(String), problem: null });
});

test("neither a deleted folder nor a lost grant changes a table", async () => {
  const { library, graph } = await inSharePoint(KEN, GHA);
  const world = makeWorld(database, { env: graph.env });
  await world.takeIn();
  const before = await world.stacks();

  rmSync(join(library.root, "KEN"), { recursive: true });
  expect((await world.sync()).outcome).toBe("1 version: 1 missing.");
  graph.tenant.granted = false;
  expect(await world.sync()).toMatchObject({ status: "FAILED", outcome: expect.stringMatching(/no grant/) });
  expect([await world.stacks(), (await world.find(GHA)).version.missing]).toEqual([before, false]);
});

test("a file that cannot be had fails alone, and is fetched the next day", async () => {
  const { graph } = await inSharePoint(KEN, GHA, THA);
  const world = impatientWorld(graph);
  graph.downloads.next("corrupt", { of: /^KEN.*dta$/, times: 4 });
  graph.downloads.next("hang-up", { of: /^GHA.*do$/, times: 4 });

  expect((await world.sync()).outcome).toBe("3 versions: 2 new, 2 ingested, 2 failed.");
  expect((await world.record(KEN)).error).toMatch(/size and hash/);
  expect((await world.sync()).outcome).toBe("3 versions: 1 changed, 1 ingested.");
  expect((await world.record(GHA)).version_label).toBe(`Changed in ${GHA}`);
});

test("an outage during ingestion blames no file, and what was ingested is not fetched again", async () => {
  const { graph, dataDownloads } = await inSharePoint(KEN, GHA, THA);
  const world = impatientWorld(graph);
  const { library } = world.services;
  const withLocalCopy = library.withLocalCopy;
  let endOutage;
  library.withLocalCopy = (file, read) =>
    withLocalCopy(file, read).finally(
      () => file.path.endsWith(".dta") && (endOutage ??= graph.failNext("hang-up", { times: Infinity })),
    );

  expect(await world.sync()).toMatchObject({ status: "FAILED", outcome: expect.stringMatching(/did not answer as/) });
  expect(await world.db.version.count({ where: { error: { not: null } } })).toBe(0);
  endOutage();
  expect([(await world.sync()).outcome, dataDownloads()]).toEqual(["3 versions: 2 ingested.", 3]);
});

test("a README that was read just before an outage still restricts its survey", async () => {
  const { library, graph } = await inSharePoint(KEN);
  const world = impatientWorld(graph);
  await world.takeIn();
  library.write(KEN, README, "Classification: CONFIDENTIAL");
  interrupt(world.services.library, "withLocalCopy", "after", () => graph.failNext("hang-up", { times: Infinity }));

  expect((await world.sync()).status).toBe("FAILED");
  expect(await world.stacks()).toEqual({ all: { [KEN]: 3 }, ouo: {} });
});

test("the command line reads SharePoint from its environment alone, and prints no secret", async () => {
  const { graph } = await inSharePoint(KEN);
  const data = quickDataFolder(join(scratch(), "data"), `${SHAREPOINT}/teams/GLD/Shared%20Documents`);
  graph.downloads.next("expired");
  const { code, stdout, stderr } = await runCli(["sync", "--data", data], graph.env);
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining("1 new, 1 ingested")]);
  expect(stdout + stderr).not.toMatch(/tempauth|stand-in~|eyJ/);
});

test("a version's page links to its folder, where the library has an address", async () => {
  const { graph } = await inSharePoint();
  onTestFinished(() => void vi.unstubAllEnvs());
  function linkWith(env) {
    for (const [name, value] of Object.entries({ DATABASE_URL: database.url, ...env })) vi.stubEnv(name, value);
    return renderToStaticMarkup(FolderLink({ path: `Kenya #2/${KEN}` }));
  }
  expect(linkWith({ GLD_LIBRARY: "/surveys" })).toBe("");
  expect(linkWith(graph.env)).toContain(`href="${SHAREPOINT}/teams/GLD/Shared%20Documents/Kenya%20%232/${KEN}"`);
});
