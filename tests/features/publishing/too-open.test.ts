import { relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listNotices } from "@/lib/features/inbox/notices";
import { whyTooOpen } from "@/lib/features/publishing/live-studies/too-open";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [KENYA, RWANDA, UGANDA] = ["KEN_2016_LFS", "RWA_2018_LFS", "UGA_2019_LFS"].map((survey) => named(survey));
const RELEASE = "GLD_HARMONIZED_OUO_V1";
const shown = ({ id, digest }) => ({ id, digest });
const risksIn = async (world) => (await world.inbox({ kind: "too-open" })).map((item) => item.split(" ")[1]).sort();

/** As dictionaries were once sent: with the highest wage. */
function withHighestWage({ db }, { id, name }) {
  const statistics = { valid: 50, missing: 0, min: 1, max: 7654321, mean: 900 };
  const variables = [{ name: "wage_total", label: "Wage", type: "numeric", categories: [], statistics }];
  return db.publication.update({ where: { id }, data: { dictionary: JSON.stringify({ name, rows: 50, variables }) } });
}

test.each([
  ["Official Use", "doc/tec", "Doc/a.pdf", {}, false],
  ["Official Use", "doc/qst", "Doc/Questionnaires/a.txt", {}, true],
  ["Official Use", "prg", "Programs/a.do", {}, true],
  ["Official Use", "dat/micro", "Doc/a.log", {}, false],
  ["Official Use", "doc/tec", "Doc/a.csv", { include: ["Doc/a.csv"] }, false],
  ["Official Use", "doc/tec", "Doc/a.csv", { include: ["Doc/b.csv"] }, true],
  ["Official Use", "doc/tec", "Doc/a.csv", { opened: [{ path: "Doc/a.csv", basis: "" }] }, false],
  ["Confidential", "doc/qst", "Doc/Questionnaires/a.docx", {}, false],
  ["Confidential", "doc/tec", "Doc/a.pdf", {}, true],
])("%s, sent as %s: %s with the choices %j is too open: %s", (classification, type, path, chosen, expected) => {
  const files = [{ fileName: "a", title: "", type, author: "", size: 1, sha256: "", sources: [`KEN/V1/${path}`] }];
  const choices = { leaveOut: [], include: [], titles: {}, ...chosen };
  expect(whyTooOpen({ versionId: "v", classification, choices, files, dictionary: null })).toHaveLength(+expected);
});

test("a study in NADA with a file open for no reason is a disclosure risk, until its new draft has gated the file", async () => {
  const servers = await startMicrodataStandIn();
  onTestFinished(servers.close);
  const world = makeWorld(database, { env: servers.env });
  world.library.add(KENYA);
  world.library.write(KENYA, "Doc/checks.log", "pid wage\n17 5200");
  await world.takeIn();
  await world.draft(KENYA);
  for (const file of ["Doc/checks.log", `Programs/${KENYA}_ALL.do`]) {
    const path = relative(world.library.root, `${world.library.folderOf(KENYA)}/${file}`);
    const choice = { act: "open", path };
    await world.act("chooseFile", { ...shown(await world.publicationOf(KENYA)), choice, reason: "Harmless" });
  }
  const { id, idno } = await world.deposit(KENYA);
  const openFiles = () => servers.studies.get(idno).resources.filter(({ dctype }) => !dctype.includes("dat/micro"));
  expect(openFiles()).toHaveLength(2);
  await world.sync();
  expect(await risksIn(world)).toEqual([]);

  // As it was stored when such files were open by default.
  const choices = { leaveOut: [], include: [], titles: {} };
  await world.db.publication.update({ where: { id }, data: { choices, isTooOpen: null } });
  await world.sync();
  expect((await world.inbox())[0]).toBe(`too-open ${KENYA}`);
  expect(await listNotices(world.db, world.curator.destination.id)).toMatchObject([{ topic: "risk", title: KENYA }]);

  expect(await world.act("redraftTooOpen", {})).toEqual({ done: [KENYA], skipped: [] });
  expect(await risksIn(world)).toEqual([KENYA]);
  const draft = shown(await world.publicationOf(KENYA));
  await world.act("signOff", draft);
  await world.act("publish", draft);
  await world.sync();
  expect([await world.inbox(), openFiles()]).toEqual([[], []]);
  expect(String(servers.studies.get(idno).files.get(`${KENYA}_Technical_Documents.zip`))).not.toContain("checks.log");
});

test("studies and a release with a rare value are drafted again in one act, though nothing else has changed", async () => {
  const world = makeWorld(database);
  for (const name of [KENYA, RWANDA, UGANDA]) world.library.add(name);
  await world.takeIn();
  await world.deposit(UGANDA);
  const sent = [await world.deposit(KENYA), await world.deposit(RWANDA), await world.release("ouo")];
  for (const one of sent) await withHighestWage(world, one);
  world.library.writeData(RWANDA, { rows: 4 });
  await world.sync();
  expect(await risksIn(world)).toEqual([RELEASE, KENYA, RWANDA]);

  expect(await world.act("redraftTooOpen", {})).toEqual({
    done: [KENYA, RELEASE],
    skipped: [{ name: RWANDA, why: expect.stringContaining("has not been approved") }],
  });
  const drafts = await world.db.publication.findMany({ where: { open: true } });
  expect((await world.draft(KENYA)).status).toBe("DRAFT");
  await world.act("signOffMany", { publications: drafts.map(shown) });
  await world.act("publishMany", { publications: drafts.map(shown) });
  await world.sync();
  expect(await risksIn(world)).toEqual([RELEASE, RWANDA]);
  expect((await world.act("redraftTooOpen", {})).done).toEqual([]);

  for (const { id } of sent.slice(1)) await world.act("withdraw", { id, reason: "It shows too much" });
  expect(await risksIn(world)).toEqual([]);
});

test("one such study can be drafted again by itself", async () => {
  const world = makeWorld(database);
  world.library.add(KENYA);
  await world.takeIn();
  for (const one of [await world.deposit(KENYA), await world.release("ouo")]) await withHighestWage(world, one);
  await world.sync();
  for (const draft of [await world.draft(KENYA), await world.draftRelease("ouo")])
    expect(draft).toMatchObject({ status: "DRAFT", digest: expect.any(String) });
});
