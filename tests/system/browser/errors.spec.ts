import { readFileSync } from "node:fs";
import { button, confirm, expect, expectAccessible, open, test as base } from "@/tests/browser/fixtures";
import { named } from "@/tests/support/library";

const test = base.extend({ hasSample: async ({}, provide) => provide(false) });

async function arrive(app, names, columns = {}) {
  for (const name of names) app.library.add(name, { rows: 20, columns });
  await app.cli("sync");
}

test("versions with the same error are one decision, and a waiver for the series makes them clean", async ({ app }) => {
  const names = [named("KEN_2016_LFS"), named("KEN_2017_LFS")];
  await arrive(app, names, { pid: ["str", "the same"] });
  const ana = await app.signIn("Ana", "analyst", "/inbox?kind=decision");
  await expect(await open(ana, /^Decide all 2/)).toContainText("Some person identifiers are repeated");

  await ana.goto(`/surveys/${names[0]}?tab=checks`);
  await expect(ana.getByRole("row", { name: /^Error.*identifiers are repeated/ })).toBeVisible();
  const dialog = await open(ana, "Waive");
  await dialog.getByRole("checkbox", { name: /every KEN LFS survey/ }).check();
  await expectAccessible(ana);
  await confirm(ana, "Waive the check", "The office removed them");

  await ana.goto(`/surveys/${names[1]}?tab=checks`);
  await expect(ana.getByText("Waived by Ana for the series KEN LFS: The office removed them")).toBeVisible();
  await expect(button(ana, /^Approve/)).toBeVisible();
});

test("Return gives a message with the report, and the fix comes back marked", async ({ app }) => {
  const [first, fix] = [named("GHA_2017_GLSS"), named("GHA_2017_GLSS", 2)];
  await arrive(app, [first]);
  const ana = await app.signIn("Ana", "analyst", `/surveys/${first}`);
  await open(ana, /^Return/);
  const [message] = await Promise.all([ana.waitForEvent("download"), confirm(ana, "Return it", "Use the new weights")]);
  expect(readFileSync(await message.path(), "utf8")).toContain(`attachment; filename="${first}.html"`);

  await arrive(app, [fix], { weight: ["double", 2] });
  await ana.goto(`/surveys/${fix}`);
  await expect(ana.getByText("Ana returned V01_M_V01_A and asked: Use the new weights.")).toBeVisible();
  await expect(ana.getByText(new RegExp(`Compared with ${first}, .*returned`))).toBeVisible();

  const [report] = await Promise.all([
    ana.waitForEvent("download"),
    ana.getByRole("link", { name: "Download the report" }).click(),
  ]);
  const page = await app.stranger();
  await page.setContent(readFileSync(await report.path(), "utf8"));
  await expect(page.getByRole("heading", { name: `Changes from ${first}` })).toBeVisible();
});
