import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { signedDigest } from "@/lib/features/publishing/publication";
import { withDatabase } from "@/tests/support/database";
import { aDoc, aDocx, aPdf, aWorkbook } from "@/tests/support/documents";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";
import { unzip } from "@/tests/support/zip";

const database = withDatabase();
const V1 = named("KEN_2016_LFS");
const ROWS = "pid wage\n17 5200\n";

async function approved(files, readme = "official") {
  const world = makeWorld(database);
  world.library.add(V1, { readme });
  for (const [path, content] of Object.entries(files)) world.library.write(V1, path, content);
  await world.takeIn();

  async function choose(act, file, reason?) {
    const { id, digest } = await world.publicationOf(V1);
    const path = relative(world.library.root, `${world.library.folderOf(V1)}/${file}`);
    await world.act("chooseFile", { id, digest, choice: { act, path }, reason });
  }

  /** Deposits the version, and gives the last name of each file that is there, by who can download it. */
  async function deposit() {
    const { idno } = await world.deposit(V1);
    const found = { open: [], gated: [] };
    for (const { name, type } of JSON.parse(world.deposited(idno, "manifest.json")).files) {
      const names = name.endsWith(".zip") ? Object.keys(unzip(world.deposited(idno, name))) : [name];
      found[type === "dat/micro" ? "gated" : "open"].push(...names.map((one) => one.split("/").at(-1)));
    }
    return found;
  }
  return { world, choose, deposit };
}

test.each([
  ["official", ["q.doc", "q.pdf", "manual.docx"]],
  ["confidential", ["q.doc", "q.pdf"]],
])("of a version that reads %s, anyone can download only %j, and the rest goes with the data", async (readme, open) => {
  const files = {
    "Doc/Questionnaires/q.pdf": aPdf(),
    "Doc/Questionnaires/q.doc": aDoc(),
    "Doc/Questionnaires/answers.txt": ROWS,
    "Doc/Technical/manual.docx": aDocx(),
    "Doc/Technical/checks.log": ROWS,
    "Doc/ddi.xml": ROWS,
  };
  const found = await (await approved(files, readme)).deposit();
  expect(found.open).toEqual(open);
  const others = ["answers.txt", "checks.log", "ddi.xml", "manual.docx"].filter((name) => !open.includes(name));
  expect(found.gated).toEqual(expect.arrayContaining([...others, `${V1}_ALL.do`, `${V1}_ALL.dta`]));
});

test("a file that is only named as a document is gated", async () => {
  const files = {
    "Doc/rows.pdf": ROWS,
    "Doc/empty.pdf": "",
    "Doc/rows.doc": ROWS,
    "Doc/workbook.doc": aDoc("Workbook"),
    "Doc/workbook.docx": aWorkbook(),
  };
  const found = await (await approved(files)).deposit();
  expect(found.open).toEqual([]);
  expect(found.gated).toEqual(expect.arrayContaining(Object.keys(files).map((path) => path.slice(4))));
});

test("a person opens a file with a reason, which holds until that file changes", async () => {
  const { world, choose, deposit } = await approved({ "Doc/codes.csv": "1,Employed" });
  await world.draft(V1);
  await expect(choose("open", "Doc/codes.csv")).rejects.toMatchObject({ code: "REASON_NEEDED" });
  await choose("open", "Doc/codes.csv", "Only codes");
  await choose("open", `Programs/${V1}_ALL.do`, "No rows in it");
  expect((await deposit()).open).toEqual([`${V1}_ALL.do`, "codes.csv"]);
  const events = await world.db.auditEvent.findMany({ where: { type: "publication.edited" }, orderBy: { id: "asc" } });
  expect(events[0]).toMatchObject({
    actor: "Ana",
    reason: "Only codes",
    summary: expect.stringContaining("codes.csv"),
  });

  world.library.write(V1, "Doc/codes.csv", ROWS);
  await world.sync();
  expect((await deposit()).open).toEqual([`${V1}_ALL.do`]);
  await world.approve(V1, "Confidential", "New terms");
  expect((await deposit()).open).toEqual([]);
});

test("a file that changed after the draft was shown cannot be opened", async () => {
  const { world, choose } = await approved({ "Doc/codes.csv": "1,Employed" });
  await world.draft(V1);
  world.library.write(V1, "Doc/codes.csv", ROWS);
  await world.decide("runDailyJob", {});
  await world.work({ job: "sync" });
  await expect(choose("open", "Doc/codes.csv", "Only codes")).rejects.toMatchObject({ code: "NOT_PREPARED" });
});

test("data cannot be opened, any file can be gated, and putting a file back does not open it", async () => {
  const files = { "Data/Additional Data/a.pdf": aPdf(), "Doc/list.pdf": aPdf(), "Doc/a.log": ROWS };
  const { world, choose, deposit } = await approved(files);
  await world.draft(V1);
  for (const file of ["Data/Additional Data/a.pdf", `Data/Harmonized/${V1}_ALL.dta`, "Doc/unknown.txt"])
    await expect(choose("open", file, "Why not")).rejects.toMatchObject({ code: "NOT_CHOOSABLE" });
  await choose("open", "Doc/a.log", "A mistake");
  await choose("gate", "Doc/list.pdf");
  for (const file of ["Doc/a.log", "Doc/list.pdf"]) {
    await choose("leave-out", file);
    await choose("include", file, "It belongs");
  }
  expect(await deposit()).toMatchObject({ open: [], gated: expect.arrayContaining(["a.log", "list.pdf", "a.pdf"]) });
});

describe("a draft that was signed while its program was open to anyone", () => {
  async function signedBefore() {
    const { world } = await approved({}, "confidential");
    const draft = await world.draft(V1);
    const files = draft.files.map((file) => (file.fileName.endsWith(".do") ? { ...file, type: "prg" } : file));
    const shown = { id: draft.id, digest: signedDigest(draft.destination, { ...draft, files }, []) };
    await world.db.publication.update({ where: { id: draft.id }, data: { files, digest: shown.digest } });
    await world.act("signOff", shown);
    return { world, shown };
  }
  const GATED_DRAFT = { status: "DRAFT", signedBy: null, files: Array(2).fill({ type: "dat/micro" }) };

  test("is never sent", async () => {
    const { world, shown } = await signedBefore();
    await world.act("publish", shown);
    expect(world.deposits()).toEqual([]);
    expect(await world.publicationOf(V1)).toMatchObject(GATED_DRAFT);
  });

  test("loses its sign-off at the upgrade", async () => {
    const { world } = await signedBefore();
    const sql = readFileSync("prisma/migrations/20261231233012_prepare_drafts_again/migration.sql", "utf8");
    for (const statement of sql.split(";").slice(0, -1)) await world.db.$executeRawUnsafe(statement);
    await world.work();
    expect(await world.publicationOf(V1)).toMatchObject(GATED_DRAFT);
  });
});

test("the upgrade leaves among a revision's unknown variables only those that have values", async () => {
  const world = makeWorld(database);
  world.library.add(V1, { columns: { fax: ["str", ""], phone: ["str", ["", "0711", ""]] } });
  await world.sync();
  await world.db.revision.updateMany({ data: { unknownColumns: ["fax", "phone"] } });
  const sql = readFileSync("prisma/migrations/20261231235226_find_studies_too_open/migration.sql", "utf8");
  await world.db.$executeRawUnsafe(sql.slice(sql.indexOf("UPDATE")));
  expect(await world.db.revision.findMany()).toMatchObject([{ unknownColumns: ["phone"] }]);
});
