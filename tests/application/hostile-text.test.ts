import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test, vi } from "vitest";
import { download } from "@/app/_server/download";
import { printProfile } from "@/cli/profile";
import { tellFailure } from "@/cli/show-runs";
import { exportList } from "@/lib/application/csv-exports";
import { inboxFilter, listInbox } from "@/lib/features/inbox/list-inbox";
import { watchInbox } from "@/lib/features/inbox/watch-inbox";
import { editsOfImport } from "@/lib/features/metadata/metadata-edits";
import { loadMetadata, readMetadataFile, writeMetadataFile } from "@/lib/features/metadata/metadata-table";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { startTeamsStandIn } from "@/tests/stand-ins/teams";
import { withDatabase } from "@/tests/support/database";
import {
  ESCAPES,
  FORMULA,
  HOSTILE,
  hostile,
  HOSTILE_NAME,
  MARKUP,
  writeHostileLibrary,
} from "@/tests/support/hostile-library";
import { makeWorld } from "@/tests/support/world";
import { csvRows, unzip } from "@/tests/support/zip";

const database = withDatabase();
const { version, variable } = hostile;
const person = { name: hostile.person, role: "admin" } as const;

/** The hostile library, reviewed and stacked by a person whose name and words are no better. */
async function reviewed(env = {}) {
  const world = makeWorld(database, { env });
  const act = (command, input) => world.act(command, input, person);
  writeHostileLibrary(world.library.root);
  const sync = await world.sync();
  const workbook = await readMetadataFile("metadata.csv", Buffer.from(hostile.workbook));
  await act("saveMetadata", { ...editsOfImport(workbook, await loadMetadata(world.db)), reason: HOSTILE });
  await act("approveVersions", { versions: [await world.shown(version)], reason: HOSTILE });
  await act("approveSlots", { slots: [await world.shownSlot("KEN-2016")] });
  return { world, act, sync };
}

const cellsOf = (csv) => parse(csv, { bom: true }).flat();
const runsAsFormula = (cell) => /^[=+\-@\t\r]/.test(cell);

test("a deposit and a release keep the text exactly, and every name stays inside its folder or its zip", async () => {
  const { world, act } = await reviewed();
  const { idno, status } = await world.deposit(version);
  expect(status).toBe("PUBLISHED");

  const { study_desc: study } = JSON.parse(world.deposited(idno, `${idno}.json`));
  expect(study).toMatchObject({
    title_statement: { title: expect.stringContaining(`${HOSTILE} 2016`) },
    version_statement: { version_notes: HOSTILE },
    study_info: { geog_coverage: HOSTILE },
    data_access: { dataset_use: { conditions: HOSTILE } },
  });
  const label = HOSTILE + ESCAPES;
  expect(JSON.parse(world.deposited(idno, "dictionary.json")).variables).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "lstatus", label, categories: [{ value: "1", label, count: 10 }] }),
      expect.objectContaining({ name: variable, label, categories: [] }),
    ]),
  );

  const files = readdirSync(join(world.dataDir, "catalog", idno));
  expect(files.filter((name) => !/^\w[\w.-]*$/.test(name))).toEqual([]);
  const entries = files
    .filter((name) => name.endsWith(".zip"))
    .flatMap((zip) => Object.keys(unzip(world.deposited(idno, zip))));
  expect(entries).toHaveLength(7);
  expect(entries).toEqual(expect.arrayContaining(["Questionnaires/.._.._up.pdf", "Questionnaires/C_/_NUL.pdf"]));
  expect(entries.filter((name) => /^\/|[\p{Cc}\\:<>"]|[. ](\/|$)/u.test(name))).toEqual([]);

  const draft = await world.draftRelease("ouo", person);
  await act("setReleaseNote", { id: draft.id, digest: draft.digest, note: HOSTILE });
  const release = await world.release("ouo");
  expect(JSON.parse(release.record).study_desc.version_statement.version_notes).toContain(HOSTILE);
  const rows = csvRows([world.deposited(release.idno, "gld_harmonized_ouo_KEN.zip")]);
  expect(rows.map(({ subnatid1 }) => subnatid1)).toEqual(Array(10).fill(HOSTILE));
  expect(cellsOf(world.deposited(release.idno, `${release.name}_manifest.csv`))).toContain(`'${person.name}`);
  expect(await world.faults()).toEqual([]);
});

test("the Editor and NADA receive it as text, under names that they keep", async () => {
  const servers = await startMicrodataStandIn();
  onTestFinished(servers.close);
  const { world } = await reviewed(servers.env);
  const { idno, status, files } = await world.deposit(version);
  expect(status).toBe("PUBLISHED");
  const study = servers.studies.get(idno);
  expect([...study.files.keys()].sort()).toEqual(files.map(({ fileName }) => fileName).sort());
  expect(study.resources).toContainEqual(expect.objectContaining({ author: HOSTILE }));
});

test("it is text in the lists, the workbook, the Teams card and the terminal", async () => {
  const teams = await startTeamsStandIn();
  onTestFinished(teams.close);
  const { world, act, sync } = await reviewed({ GLD_TEAMS_WEBHOOK: teams.webhook });
  const { db, curator } = world;

  await watchInbox(world.services)();
  await world.work();
  const blocks = teams.cards[0].body;
  expect(JSON.stringify(blocks)).toContain(FORMULA);
  // Any other kind of block reads Markdown.
  expect(new Set(blocks.flatMap(({ inlines }) => inlines.map(({ type }) => type)))).toEqual(new Set(["TextRun"]));

  await db.person.create({ data: { name: person.name } });
  for (const { key, title } of (await listInbox(db, curator.destination.id, inboxFilter.parse({}), "all")).rows)
    await act("assign", { item: key, title, owner: person.name });
  await act("comment", { versionId: await world.idOf(version), reason: "Half a character: \ud83d" });
  await world.draft(version);
  const exported = async (list, query = {}) => cellsOf(await exportList(db, curator.destination.id, list, query));
  for (const list of ["inbox", "surveys", "stacking", "finder", "publications", "jobs", "audit"])
    expect((await exported(list)).filter(runsAsFormula)).toEqual([]);
  expect(await exported("inbox")).toContain(`KEN/${HOSTILE_NAME}`);
  expect(await exported("audit", { q: HOSTILE })).toEqual(expect.arrayContaining([`'${HOSTILE}`, `'${person.name}`]));
  await act("dismissFolder", { path: `KEN/${HOSTILE_NAME}` });

  const table = await loadMetadata(db);
  const workbook = await writeMetadataFile(table);
  expect(await readMetadataFile("metadata.xlsx", workbook)).toEqual(table);
  expect(Buffer.from(unzip(workbook)["xl/worksheets/sheet1.xml"]).toString()).not.toContain("<f>");

  let shown = "";
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, "write").mockImplementation((text) => Boolean((shown += text)));
  await tellFailure(world, sync);
  for (const json of [false, true]) await printProfile(world, version, json);
  expect(shown).toContain(MARKUP);
  expect(shown).not.toMatch(/[^\P{Cc}\n]/u);
});

test("a download's name cannot add to its header", () => {
  const header = download("", `${HOSTILE_NAME}.csv`, "text/csv").headers.get("Content-Disposition");
  expect(header).toMatch(/^attachment; filename="[\w.-]+"$/);
});
