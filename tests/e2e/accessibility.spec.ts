import AxeBuilder from "@axe-core/playwright";
import { button, expect, KENYA, open, settled, test, THA_V2 } from "./fixtures";

async function expectNoViolation(page, what) {
  const { violations } = await new AxeBuilder({ page })
    .options({ rules: { "target-size": { enabled: true } } })
    .analyze();
  expect
    .soft(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
      what,
    )
    .toEqual([]);
}

test("axe finds no violation on any page, empty or full, nor in a dialog", async ({ app }) => {
  test.slow();
  const page = await app.signIn("Ana", "admin");
  async function check(...paths) {
    for (const path of paths) {
      await page.goto(path);
      await settled(page);
      if (path.includes("series")) await page.getByRole("img").locator("svg").first().waitFor();
      await expectNoViolation(page, path);
    }
  }

  await check(
    "/inbox",
    "/inbox?kind=decision",
    "/inbox?kind=folder",
    "/inbox?kind=exposure",
    "/finder",
    "/publications",
    "/status",
    "/settings/takeover",
    "/surveys/NOPE",
  );
  await page.goto(`/surveys/${KENYA}`);
  await (await open(page, "Decide")).getByLabel("Confidential").check();
  await expect(button(page, "Approve as Confidential")).toBeEnabled();
  await expectNoViolation(page, "the approval dialog");

  await app.cli("approve", "--clean", "--as", "Ana");
  await check("/stacking?view=list", "/inbox?kind=stacking");
  await app.cli("stacking", "approve", "--all", "--as", "Ana");
  await app.cli("preview", "GEO_2021_LFS_V01_M_V01_A_GLD");
  await check(
    "/surveys",
    ...["evidence", "changes", "checks", "series", "variables", "files", "history"].map(
      (tab) => `/surveys/${THA_V2}?tab=${tab}`,
    ),
    "/stacking?slot=TZA-2014",
    "/finder?has=wages",
    "/publications",
    "/publications?stage=ready",
    "/publications/1",
    ...["json", "diff", "files"].map((view) => `/publications/1?view=${view}`),
    "/metadata",
    "/settings",
    "/settings?tab=countries",
    "/settings?tab=links",
    "/inbox?kind=sign-off",
    "/jobs",
    "/jobs/1",
    "/audit",
  );

  const stranger = await app.stranger();
  await stranger.goto("/sign-in");
  await expectNoViolation(stranger, "/sign-in");
});
