import { readFileSync } from "node:fs";
import { named } from "@/tests/support/library";
import { button, confirm, expect, KENYA, open, pageIsReady, test, THA_V1, THA_V2 } from "./fixtures";

const COL = (year) => `COL_${year}_GEIH_V01_M_V0${year === 2019 ? 2 : 1}_A_GLD`;

test("a day's review", async ({ app }) => {
  const ana = await app.signIn("Ana", "analyst", "/inbox?kind=new-version");
  await test.step("the keyboard alone clears the inbox, searches and settles a slot", () => workByKeyboard(app, ana));
  await test.step("judging a version: changes, checks and series", () => judgeVersion(ana));
  await test.step("two people decide one item", () => decideAtOnce(app, ana));
});

async function workByKeyboard(app, page) {
  const { keyboard } = page;
  const current = page.getByRole("list", { name: "Items" }).locator("[aria-current]");
  const dialog = page.getByRole("dialog");
  async function confirmByKey(name) {
    await expect(button(dialog, name)).toBeEnabled();
    await keyboard.press("Control+Enter");
    await expect(dialog).toBeHidden();
  }

  await test.step("accept, and focus moves to the next row", async () => {
    await expect(current).toContainText(COL(2018));
    await keyboard.press("1");
    await confirmByKey("Approve as Official Use");
    await expect(current).toContainText(COL(2019));
    await expect(current).toBeFocused();
    expect(await app.stacked("ouo")).toEqual([COL(2018)]);
  });

  await test.step("move, assign, comment and return", async () => {
    await keyboard.press("j");
    await expect(current).toContainText(COL(2020));
    await keyboard.press("a");
    await keyboard.press("ArrowDown");
    await expect(current).toContainText("Ana");
    await keyboard.press("Escape");

    await keyboard.press("c");
    await expect(dialog.getByLabel("Comment")).toBeFocused();
    await keyboard.type("<b>1 j k</b> stays text");
    await confirmByKey("Add the comment");
    await expect(page.getByRole("region", { name: "The item" }).getByText("<b>1 j k</b> stays text")).toBeVisible();

    await keyboard.press("3");
    await expect(dialog.getByRole("textbox")).toBeFocused();
    await keyboard.type("The weights do not add up");
    await confirmByKey("Return it");
    await expect(current).toContainText(COL(2021));
  });

  await test.step("select rows and approve them together", async () => {
    await keyboard.press("x");
    await keyboard.press("j");
    await expect(current).toContainText(COL(2022));
    await keyboard.press("x");
    await button(page, "Approve 2 selected versions").press("Enter");
    await expect(dialog.getByText(`${COL(2022)} as Official Use`)).toBeVisible();
    await confirmByKey("Approve them");
    await expect(page.getByRole("link", { name: COL(2021) })).toHaveCount(0);
  });

  await test.step("search by words and by a pasted file name", async () => {
    await keyboard.press("Control+k");
    await keyboard.type("tha 2021 q2\n");
    await expect(page.getByRole("table").getByRole("link")).toHaveText([THA_V1, THA_V2]);
    await pageIsReady(page);
    await keyboard.press("Control+k");
    await keyboard.type(`${KENYA.toLowerCase()}_ALL.dta\n`);
    await expect(page.getByRole("heading", { name: KENYA })).toBeVisible();
  });

  await test.step("walk the grid and approve a slot", async () => {
    await pageIsReady(page);
    await keyboard.type("gt");
    await page.getByRole("grid").locator("[tabindex='0']").focus();
    await expect(button(page, "Colombia 2018, Stacked, Official Use")).toBeFocused();
    await keyboard.press("End");
    await keyboard.press("ArrowLeft");
    await expect(button(page, "Colombia 2021, Change pending")).toBeFocused();
    await keyboard.press("Enter");
    await expect(page.getByRole("region", { name: "Slot COL-2021" })).toBeVisible();
    await keyboard.press("1");
    await confirmByKey("Approve stacking");
    await keyboard.press("Escape");
    await expect(button(page, "Colombia 2021, Stacked, Official Use")).toBeFocused();
  });

  await test.step("single keys can be turned off", async () => {
    await keyboard.press("?");
    await dialog.getByLabel("Use single-key shortcuts").press("Space");
    await keyboard.press("Escape");
    await expect(button(page, "Shortcuts")).toBeFocused();
    await keyboard.type("gi");
    await keyboard.press("Control+k");
    await expect(page.getByLabel("Search")).toBeFocused();
    await expect(page).toHaveURL(/stacking/);
  });
}

async function judgeVersion(ana) {
  const tab = (name) =>
    ana.getByRole("navigation", { name: "Views of this version" }).getByRole("link", { name }).click();
  await ana.goto(`/surveys/${THA_V2}`);
  await pageIsReady(ana);

  await test.step("any two versions can be compared", async () => {
    await tab("Changes");
    await ana.getByLabel("Compare with another version").fill(KENYA);
    await ana.keyboard.press("Enter");
    await expect(ana.getByText(`Against ${KENYA}, chosen by you.`)).toBeVisible();
  });

  await test.step("a check is waived with a reason, and stays visible", async () => {
    await tab("Checks");
    await expect(ana.getByRole("row", { name: /^Not checked/ }).first()).toBeVisible();
    await open(ana, "Waive");
    await confirm(ana, "Waive the check", "Expected in a small sample");
    await expect(ana.getByRole("row", { name: /^Waived.*by Ana: Expected in a small sample/ })).toBeVisible();
  });

  await test.step("each chart has a table, with this version marked", async () => {
    await tab("Series");
    await expect(ana.getByRole("img", { name: /participation rate/ }).locator("svg")).toContainText("72.6%");
    await ana.getByText("Table", { exact: true }).first().click();
    await expect(ana.getByRole("row", { name: "This version" })).toContainText(/2021 Q2.*72\.6%/);
  });
}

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

async function decideAtOnce(app, ana) {
  const item = ana.getByRole("region", { name: "The item" });

  await test.step("the inbox keeps a click made just as it starts", async () => {
    await ana.addInitScript(clickAtStart, THA_V2);
    await ana.goto("/inbox?country=THA");
    await expect(item.getByRole("link").first()).toHaveText(THA_V2);
  });

  await test.step("the second is told who did what, and keeps what she typed", async () => {
    const dialog = await open(ana, "Approve");
    await dialog.getByRole("textbox").fill("Looks right to me");
    await expect(button(dialog, "Approve as Official Use")).toBeEnabled();

    const ben = await app.signIn("Ben", "analyst", `/surveys/${THA_V2}`);
    await open(ben, "Correct");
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
}

test("a first load: bulk approval, a group of prose READMEs, a contested slot, an override and the finder", async ({
  app,
}) => {
  const page = await app.signIn("Ana", "analyst", "/inbox");
  const group = [2011, 2012, 2013].map((year) => app.library.add(named(`UGA_${year}_UNHS`), { readme: "prose" }));

  await test.step("new arrivals wait behind a button", async () => {
    // The sample has a truncated file, so its daily job always exits 1.
    await app.cli("sync").catch(() => {});
    await expect(page.getByText("UGA UNHS")).toHaveCount(0);
    await button(page, "Show 1 new").click();
  });

  await test.step("one decision covers the group", async () => {
    await page.getByRole("link", { name: "UGA UNHS, 3 versions" }).click();
    await expect(page.locator("mark").first()).toContainText("publicly available");
    await open(page, "Decide all 3");
    await confirm(page, "Approve 3 versions as Official Use", "On the bureau's site");
    expect(await app.stacked("ouo")).toEqual(group);
  });

  await test.step("bulk approval leaves what is doubtful or contested", async () => {
    await expect(await open(page, "Approve all clean versions")).toContainText(
      "EGY_2019_LFS_V01_M_V01_A_GLD as Confidential",
    );
    await confirm(page, "Approve them");
    await expect(await open(page, "Approve all stacking changes")).toContainText("Skips TZA-2014");
    await confirm(page, "Approve them");
    await expect(page.getByRole("link", { name: KENYA })).toBeVisible();
  });

  await test.step("a contested slot takes one survey, or with a reason both", async () => {
    const tanzania = async () =>
      (await app.stacked("all")).filter((name) => name.startsWith("TZA_2014")).map((name) => name.slice(14, 17));
    await page.goto("/stacking");
    await page.getByRole("link", { name: "Needs a decision" }).click();
    await expect(page.getByRole("grid").getByRole("button")).toHaveCount(1);
    await button(page, "Tanzania 2014, Needs a decision").click();
    await open(page, "Pick ILFS-ZNZ");
    await confirm(page, "Stack ILFS-ZNZ");
    expect(await tanzania()).toEqual(["ZNZ"]);

    await (await open(page, "Stack both, or override")).getByLabel("ILFS-TAN").check();
    await confirm(page, "Override the slot", "Mainland and Zanzibar do not overlap");
    expect(await tanzania()).toEqual(["TAN", "ZNZ"]);
  });

  await test.step("the finder's view lives in its address, and exports", async () => {
    await page.goto("/finder");
    await page.getByRole("link", { name: "Wages" }).click();
    await expect(page).toHaveURL(/has=wages/);
    await page.getByLabel("Country").selectOption("Egypt");
    await expect(page).toHaveURL(/country=EGY/);
    await page.getByLabel("From year").fill("2019");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("row")).toHaveCount(2);
    await page.reload();
    await expect(page.getByRole("row").last()).toContainText(/EGY LFS.*2019.*Confidential/);

    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Export CSV" }).click();
    expect(
      readFileSync(await (await download).path(), "utf8")
        .trim()
        .split("\r\n"),
    ).toEqual([expect.stringContaining("filename,country"), expect.stringMatching(/^EGY_2019_LFS/)]);
    await page.goBack();
    await expect(page.getByRole("row")).toHaveCount(3);
  });
});
