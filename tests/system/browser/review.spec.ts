import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { named, README } from "@/tests/support/library";
import { approve, button, confirm, expect, KENYA, open, test, THA_V2 } from "@/tests/browser/fixtures";

const tab = (page, name) =>
  page.getByRole("navigation", { name: "Views of this version" }).getByRole("link", { name }).click();

test("any two versions can be compared", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", `/surveys/${THA_V2}`);
  await tab(ana, "Changes");
  await ana.getByLabel("Compare with another version").fill(KENYA);
  await ana.keyboard.press("Enter");
  await expect(ana.getByText(`Compared with ${KENYA}, chosen by you.`)).toBeVisible();
});

test("a check is waived with a reason, and stays visible", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", `/surveys/${THA_V2}`);
  await tab(ana, "Checks");
  await expect(ana.getByRole("row", { name: /^Not checked/ }).first()).toBeVisible();
  await open(ana, "Waive");
  await confirm(ana, "Waive the check", "Expected in a small sample");
  await expect(ana.getByRole("row", { name: /^Waived.*by Ana: Expected in a small sample/ })).toBeVisible();
});

test("the figures are given for each group, with their sample sizes", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", `/surveys/${THA_V2}`);
  await expect(ana.getByRole("term").filter({ hasText: "Population" })).toBeVisible();
  await tab(ana, "Figures");
  const participation = (table) => ana.getByRole("table", { name: table }).getByRole("row", { name: /participation/ });
  await expect(participation("Figures by group").getByRole("cell")).toHaveText([
    /rate$/,
    ...Array(6).fill(/^\d+\.\d%/),
  ]);
  await ana.getByText("Sample sizes", { exact: true }).click();
  await expect(participation("Sample sizes by group").getByRole("cell").nth(1)).toHaveText(/^[\d,]+$/);
});

test("each chart has a table, with this version marked", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", `/surveys/${THA_V2}`);
  await tab(ana, "Series");
  await expect(ana.getByRole("img", { name: /participation rate/ }).locator("svg")).toContainText("72.6%");
  await ana.getByText("Table", { exact: true }).first().click();
  await expect(ana.getByRole("row", { name: "This version" })).toContainText(/2021 Q2.*72\.6%/);
});

/** Clicks a link as soon as the page is live: after Next.js first writes its history, and before any later effect. */
function clickAtStart(text) {
  const { replaceState } = history;
  let hasClicked = false;
  history.replaceState = function (...args) {
    if (!hasClicked) queueMicrotask(() => [...document.links].find((link) => link.text.includes(text))?.click());
    hasClicked = true;
    return replaceState.apply(this, args);
  };
}

test("the inbox keeps a click made just as it starts", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst");
  const item = ana.getByRole("region", { name: "The item" });
  await ana.addInitScript(clickAtStart, THA_V2);
  await ana.goto("/inbox?country=THA");
  await expect(item.getByRole("link").first()).toHaveText(THA_V2);
});

test("when two people decide one item, the second sees who did what, and keeps what she typed", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/inbox?country=THA");
  await ana.getByRole("list", { name: "Items" }).getByRole("link", { name: THA_V2 }).click();
  await expect(ana.getByRole("region", { name: "The item" }).getByRole("link").first()).toHaveText(THA_V2);
  const dialog = await open(ana, "Approve");
  await dialog.getByRole("textbox").fill("Looks right to me");
  await expect(button(dialog, "Approve as Official Use")).toBeEnabled();

  const ben = await app.signIn("Ben", "analyst", `/surveys/${THA_V2}`);
  await open(ben, "Reclassify");
  await confirm(ben, "Approve as Confidential", "New terms");
  // Her page has heard of it by the time that it asks a second time.
  for (let poll = 0; poll < 2; poll++) await ana.waitForResponse("**/api/activity", { timeout: 60_000 });

  await button(dialog, "Approve as Official Use").click();
  await expect(dialog.getByRole("alert")).toContainText(`Ben approved ${THA_V2} as Confidential`);
  await expect(dialog.getByRole("textbox")).toHaveValue("Looks right to me");
  expect(await app.stacked("ouo")).not.toContain(THA_V2);

  await button(dialog, "Cancel").click();
  await expect(ana.getByRole("list", { name: "Items" })).not.toContainText(THA_V2);
});

test("a sentence added to an approved README is shown without all the unchanged lines", async ({ app }) => {
  const version = named("GEO_2019_LFS");
  await approve(app, version);
  appendFileSync(join(app.library.folderOf(version), README), "\r\n\r\nThe NSO terminated our agreement.\r\n");
  // The sample has a truncated file, so its daily job always exits 1.
  await app.cli("sync").catch(() => {});

  const ana = await app.signIn("Ana", "analyst", `/surveys/${version}`);
  await expect(ana.getByRole("insertion").filter({ hasText: "The NSO terminated our agreement" })).toBeInViewport();
  await expect(ana.getByText(/\[\d+ unchanged lines\]/)).toBeVisible();
});
