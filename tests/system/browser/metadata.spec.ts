import { readFileSync } from "node:fs";
import { approve, button, confirm, expect, open, pageIsReady, test, THA_V2 } from "@/tests/browser/fixtures";
import { cell, save, upload } from "./metadata-grid";

const saved = async (app) =>
  Object.fromEntries(
    JSON.parse(await app.cli("metadata", "export", "--json")).map((row) => [`${row.country} ${row.survey}`, row]),
  );

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+v");
}

const FROM_EXCEL = 'Urban\t"Cite us.\nAsk first."\r\nRural\t=SUM(A1)\r\n';

/** Makes publication 1, unless it is there. */
async function drafted(app) {
  await approve(app, THA_V2);
  if ((await app.db.publication.count()) === 0) await app.cli("preview", THA_V2);
}

test("type to replace, Enter to edit, Esc to cancel", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/metadata");
  const { keyboard } = ana;
  await cell(ana, "COL GEIH", "title").click();
  await keyboard.type("Gran Encuesta");
  await keyboard.press("Tab");
  await keyboard.type("DANE\n");
  await expect(cell(ana, "EGY LFS", "title")).toBeFocused();
  await keyboard.press("ArrowRight");
  await keyboard.press("ArrowUp");
  await keyboard.press("F2");
  await keyboard.type(", Bogotá");
  await keyboard.press("Enter");
  await keyboard.type("gi, a slip");
  await keyboard.press("Escape");
  await expect(cell(ana, "COL GEIH", "producer")).toHaveText("DANE, Bogotá");
  await expect(button(ana, "Review and save 2 changes")).toBeVisible();
});

test("paste a range from Excel, fill down, undo and redo", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/metadata");
  const { keyboard } = ana;
  await cell(ana, "COL GEIH", "producer").click();
  await keyboard.type("DANE, Bogotá\n");
  await keyboard.press("ArrowRight");
  await paste(ana, FROM_EXCEL);
  await expect(cell(ana, "EGY LFS", "conditions")).toHaveText("Cite us. ↵ Ask first.");
  await expect(cell(ana, "GEO LFS", "conditions")).toHaveText("=SUM(A1)");

  await keyboard.press("Control+Home");
  await keyboard.press("ArrowRight");
  await keyboard.press("Shift+ArrowDown");
  await keyboard.press("Shift+ArrowDown");
  await keyboard.press("Control+d");
  await expect(cell(ana, "GEO LFS", "producer")).toHaveText("DANE, Bogotá");
  await keyboard.type("All three");
  await keyboard.press("Control+Enter");
  await expect(cell(ana, "EGY LFS", "producer")).toHaveText("All three");
  for (let step = 0; step < 3; step++) await keyboard.press("Control+z");
  await keyboard.press("Control+y");
  await expect(cell(ana, "GEO LFS", "producer")).not.toContainText("DANE");
  await expect(cell(ana, "GEO LFS", "coverage")).toHaveText("Rural");
});

test("an invalid cell keeps what was typed, survives a reload, and blocks the save", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/metadata");
  const { keyboard } = ana;
  await cell(ana, "KEN LFS", "folder").click();
  await keyboard.type("KEN/KCHS\n");
  await ana.reload();
  await expect(cell(ana, "KEN LFS", "folder")).toHaveText(/KEN\/KCHS.*not a path/);
  await expect(button(await open(ana, /^Review and save/), "Save 1 change")).toBeDisabled();
  await keyboard.press("Escape");
  await cell(ana, "KEN LFS", "folder").click();
  await keyboard.press("Delete");
  await expect(ana.getByRole("region", { name: "Pending changes" })).toBeHidden();
});

test("edits are saved together, and a suggestion only once it is accepted", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/metadata");
  const { keyboard } = ana;
  await cell(ana, "COL GEIH", "title").click();
  await keyboard.type("Gran Encuesta\n");
  await cell(ana, "EGY LFS", "coverage").click();
  await paste(ana, FROM_EXCEL);

  await expect(cell(ana, "PAK LFS", "title")).toHaveText(/^Suggested: /);
  await cell(ana, "PAK LFS", "title").click();
  await button(ana, "Accept suggestions").click();
  expect(await app.db.metadataRow.count()).toBe(0);
  await save(ana);

  const rows = await saved(app);
  expect(Object.keys(rows)).toEqual(["COL GEIH", "EGY LFS", "GEO LFS", "PAK LFS"]);
  expect(rows["EGY LFS"]).toMatchObject({ survey_extended: null, data_access_note: "Cite us.\nAsk first." });
  expect(rows["PAK LFS"].survey_extended).toContain("synthetic");
});

test("a clash shows both values and who saved, and neither is lost", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/metadata");
  const { keyboard } = ana;
  await cell(ana, "COL GEIH", "title").click();
  await keyboard.type("Ana's title");

  const ben = await app.signIn("Ben", "analyst", "/metadata");
  await cell(ben, "COL GEIH", "title").click();
  await ben.keyboard.type("Ben's title\n");
  await save(ben);
  await ben.close();

  await expect(ana.getByRole("list", { name: "History" })).toContainText("Ben's title");
  await keyboard.press("Control+s");
  const dialog = ana.getByRole("dialog");
  await expect(dialog).toContainText(/Ben saved another value.*Theirs: Ben's title.*Yours: Ana's title/);
  await expect(button(dialog, "Save 1 change")).toBeDisabled();
  await button(dialog, "Keep mine").click();
  await confirm(ana, "Save 1 change");
  await expect(ana.getByRole("list", { name: "History" })).toContainText("Ana's title");

  await ana.getByRole("listitem").filter({ hasText: "Ben's title" }).getByRole("button", { name: "Restore" }).click();
  await save(ana);
  expect((await saved(app))["COL GEIH"].survey_extended).toBe("Ben's title");
});

test("an import of a bad file names its row, and saves nothing", async ({ app }) => {
  const page = await app.signIn("Ana", "admin", "/metadata");
  await upload(page, "bad.csv", Buffer.from("country,survey,survey_extended\nTHA,LFS,One\nTHL,LFS,Two\n"));
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/row 3.*THL/i);
  await expect(page.getByRole("region", { name: "Pending changes" })).toBeHidden();
});

test("an import's review says which records change and which sign-offs end, and the draft shows both", async ({
  app,
}) => {
  await drafted(app);
  await app.cli("sign-off", THA_V2, "--as", "Ben");
  const page = await app.signIn("Ana", "admin", "/metadata");
  await upload(
    page,
    "survey-metadata.csv",
    Buffer.from(
      "GLD survey metadata\r\n\r\nCountry;Survey;Survey Extended;Focal point\r\ntha;lfs;Enquête sur l'emploi de Thaïlande;Ben\r\n",
      "latin1",
    ),
  );
  await expect(page.getByRole("dialog")).toContainText(
    new RegExp(
      `Enquête sur l'emploi de Thaïlande.*catalog records change.*The sign-off of ${THA_V2} will no longer be valid`,
    ),
  );
  await confirm(page, "Save 2 changes");

  await page.goto("/publications/1");
  await expect(page.getByRole("region", { name: "Catalog page" })).toContainText(
    /^Enquête sur l'emploi de Thaïlande Q2 2021/,
  );
  await expect(page.getByText("The sign-off by Ben is no longer valid. The survey metadata changed.")).toBeVisible();
});

test("the export imports again unchanged", async ({ app }) => {
  const page = await app.signIn("Ana", "admin", "/metadata");
  await cell(page, "GHA LFS", "title").click();
  await page.keyboard.type("Enquête sur l'emploi\n");
  await save(page);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export" }).click();
  await upload(page, "export.xlsx", readFileSync(await (await download).path()));
  await expect(page.getByText("The workbook matches what is saved.")).toBeVisible();
});

test("an older workbook clashes with what was saved since, and its new values still come in", async ({ app }) => {
  const page = await app.signIn("Ana", "admin", "/metadata");
  await upload(page, "newer.csv", "country,survey,survey_extended,Owner\nMEX,ENOE,Encuesta,Ben\n");
  await confirm(page, "Save 2 changes");

  await upload(page, "older.csv", Buffer.from("country,survey,survey_extended,Owner,producers_name\nMEX,ENOE,,,NSO\n"));
  await expect(page.getByRole("dialog")).toContainText("2 cells need attention first");
  await button(page.getByRole("dialog"), "Take all of theirs").click();
  await confirm(page, "Save 1 change");
});

test("an admin changes a standard text and turns on documentation links, and the draft shows both", async ({ app }) => {
  await drafted(app);
  const page = await app.signIn("Ana", "admin");
  await page.goto("/publications/1");
  await page.getByRole("link", { name: "Setting: Funder" }).click();
  await page.getByLabel("Funder").fill("Jobs Trust Fund");
  await open(page, "Review and save 1 change");
  await confirm(page, "Save the settings");

  expect(app.github.requests).toEqual([]);
  await page.getByRole("link", { name: "Documentation links" }).click();
  await open(page, "Turn links on");
  await confirm(page, "Turn links on");
  await expect(page.getByRole("link", { name: "KEN LFS" })).toBeVisible();

  await page.goto("/publications/1");
  await expect(page.getByRole("region", { name: "Catalog page" })).toContainText(/THA\/LFS.*Jobs Trust Fund/s);
});

test("a file can be left out of a draft", async ({ app }) => {
  await drafted(app);
  const page = await app.signIn("Ana", "admin", "/publications/1");
  await page.getByRole("link", { name: /^Files/ }).click();
  await pageIsReady(page);
  await button(page.getByRole("region", { name: "Harmonization Program" }), "Leave out").click();
  await expect(page.getByRole("row", { name: /_ALL\.do A person left it out/ })).toBeVisible();
});

test("a field of the record leads back to its cell", async ({ app }) => {
  await drafted(app);
  const page = await app.signIn("Ana", "admin", "/publications/1?view=files");
  await page.getByRole("link", { name: "Catalog page" }).click();
  await page.getByRole("link", { name: "Metadata: Producer" }).first().click();
  await expect(page.getByRole("region", { name: "The active cell" })).toContainText(/THA LFS.*Producer/);
});
