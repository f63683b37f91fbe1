import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readMetadataFile, writeMetadataFile } from "@/lib/features/metadata/metadata-table";
import { button, confirm, expect, expectAccessible, open, test } from "./fixtures";

test.use({ viewport: { width: 1280, height: 720 } });

test("nothing that is typed in the metadata is lost, and all of it fits at 1280 px", async ({ app }) => {
  const page = await app.signIn("Ana", "analyst", "/metadata");
  const { keyboard } = page;
  const dialog = page.getByRole("dialog");
  const panel = page.getByRole("region", { name: "The active cell" });
  const header = (row) => page.getByRole("rowheader", { name: new RegExp(`^${row} `) });
  const cell = (row, column) =>
    page
      .getByRole("row")
      .filter({ has: header(row) })
      .getByRole("gridcell")
      .nth(column);
  async function upload(name, content) {
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Import").click();
    await (await chooser).setFiles({ name, buffer: Buffer.from(content), mimeType: "application/octet-stream" });
  }

  await test.step("the five columns show beside the panel", async () => {
    await expect(page.getByRole("columnheader", { name: "GitHub folder" })).toBeInViewport({ ratio: 0.99 });
    await expect(panel).toBeInViewport();
  });

  await test.step("text in the panel outlasts a click on another cell, and is undone as one", async () => {
    await cell("COL GEIH", 0).click();
    await panel.getByRole("textbox").pressSequentially("My title");
    await cell("EGY LFS", 1).click();
    await expect(cell("COL GEIH", 0)).toHaveText("My title");
    await keyboard.press("Control+z");
    await expect(cell("COL GEIH", 0)).not.toContainText("My");
    await keyboard.press("Control+y");
  });

  await test.step("text in a cell outlasts a reload", async () => {
    await keyboard.type("CAPMAS");
    await page.reload();
    await expect(cell("EGY LFS", 1)).toHaveText("CAPMAS");
  });

  await test.step("a row or a column that could not be saved is refused, and a new one can be discarded", async () => {
    await open(page, "Add a row");
    await dialog.getByLabel("Country code").fill("KNE");
    await dialog.getByLabel("Survey name").fill("ZZZ");
    await keyboard.press("Escape");
    await expect(dialog).toBeHidden();
    await open(page, "Add a row");
    await expect(dialog.getByLabel("Survey name")).toHaveValue("ZZZ");
    await button(dialog, "Add the row").click();
    await expect(dialog.getByRole("alert")).toHaveText("KNE is not a country's code.");
    await dialog.getByLabel("Country code").fill("KEN");
    await confirm(page, "Add the row");

    await open(page, "Add a column");
    await dialog.getByLabel("Column name").fill("survey.extended");
    await button(dialog, "Add the column").click();
    await expect(dialog.getByRole("alert")).toHaveText("There is already a column named Survey title.");
    await confirm(page, "Add the column", "Notes");

    await page.reload();
    await cell("KEN ZZZ", 5).click();
    await button(panel, "Discard the new row").click();
    await cell("COL GEIH", 5).click();
    await button(panel, "Discard the new column").click();
    await expect(button(page, "Review and save 2 changes")).toBeVisible();
  });

  await test.step("an export clashes with what was saved since, and replaces no unsaved edit", async () => {
    const table = await readMetadataFile("a.xlsx", await (await page.request.get("/metadata/workbook")).body());
    const valuesOf = (country) => table.rows.find((row) => row.country === country).values;
    const bens = join(app.data, "..", "bens.csv");
    writeFileSync(bens, "country,survey,Survey title,Producer\nGEO,LFS,Ben's title,Geostat\n");
    await app.cli("metadata", "import", bens, "--as", "Ben");
    valuesOf("GEO")[0] = "Title in the file";
    valuesOf("COL")[0] = "Another title";
    await upload("a.xlsx", await writeMetadataFile(table));

    await expect(dialog).toContainText(/Your edit: My title.*The file: Another title/);
    await expect(dialog).toContainText(/Theirs: Ben's title.*Yours: Title in the file/);
    await expect(dialog).toContainText("New row: EGY LFS");
    await expect(page.getByText("1 cell keeps its saved value")).toBeVisible();
    await expect(button(dialog, "Save 3 changes")).toBeDisabled();
    await expectAccessible(page);
    await button(dialog, "Keep my edit").click();
    await button(dialog, "Keep mine").click();
    await confirm(page, "Save 3 changes");
    const saved = await app.db.metadataCell.findMany();
    expect(saved.map(({ value }) => value).sort()).toEqual(["CAPMAS", "Geostat", "My title", "Title in the file"]);
  });

  await test.step("Save stays on the screen after a large import", async () => {
    const rows = Array.from({ length: 150 }, (_, index) => `KEN,S${index},A title\n`);
    await upload("large.csv", `country,survey,survey_extended\n${rows.join("")}`);
    const save = button(dialog, "Save 150 changes");
    await expect(save).toBeEnabled();
    await expect(save).toBeInViewport({ ratio: 1 });
  });
});
