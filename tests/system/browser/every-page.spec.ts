import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import { awaitingPurge } from "@/lib/features/restriction/purge";
import { hostile, HOSTILE, MARKUP, writeHostileLibrary } from "@/tests/support/hostile-library";
import { named } from "@/tests/support/library";
import { button, confirm, expect, expectAccessible, open, pageIsReady, test } from "./fixtures";

test.use({ hasSample: false });

const { version, broken, person } = hostile;
const [earlier, mainland] = [named("KEN_2015_LFS"), named("TZA_2014_ILFS-TAN")];

/** Beside the hostile versions, one of each case that has a layout of its own. */
function fill(library) {
  writeHostileLibrary(library.root);
  library.add(earlier, { rows: 12, columns: { lstatus: ["byte", Array(4).fill([1, 2, 3]).flat()], age: ["int", 30] } });
  library.add(mainland);
  library.add(named("TZA_2014_ILFS-ZNZ"), { readme: "confidential" });
  for (const year of [2011, 2012]) library.add(named(`UGA_${year}_UNHS`), { readme: "prose" });
}

test("every page, empty and full, passes axe and shows hostile names and labels as text", async ({ app }) => {
  test.slow();
  const page = await app.signIn(person, "admin", "/inbox");
  const main = page.locator("main");

  async function inspect() {
    await expect(page).toHaveTitle(/. · GLD Curator$/);
    await expectAccessible(page);
    await expect(page.locator("img[src=x]")).toHaveCount(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  }

  /** `text` is what proves that the page has what it is here for. */
  async function visit(path, text) {
    await page.goto(path);
    await pageIsReady(page);
    await expect(main, path).toContainText(text);
    await inspect();
  }

  await test.step("an empty library says what to do", async () => {
    await expect(main).toContainText("Nothing has been discovered yet");
    await inspect();
    fill(app.library);
    await button(page, "Run discovery").click();
    await expect.poll(() => app.db.run.count({ where: { job: "sync", status: "PARTIAL" } })).toBe(1);
  });

  await test.step("the inbox, and a decision", async () => {
    await visit("/inbox?kind=failed-file", broken);
    await expect(main).toContainText(MARKUP);
    await visit("/inbox?kind=folder", MARKUP);
    await visit("/inbox?kind=decision", "Versions covered");
    await visit(`/surveys/${version}`, HOSTILE);

    const dialog = await open(page, "Approve");
    await expect(button(dialog, "Approve as Official Use")).toBeEnabled();
    await inspect();
    await confirm(page, "Approve as Official Use", HOSTILE);

    await app.cli("approve", "--clean", "--as", person);
    await visit("/inbox?kind=stacking", "The rule's choice");
    await app.cli("stacking", "approve", "--all", "--as", person);
  });

  await test.step("a version", async () => {
    await visit(`/surveys/${version}?tab=changes`, HOSTILE);
    await visit(`/surveys/${version}?tab=checks&result=flagged`, "To look at");
    await visit(`/surveys/${earlier}?tab=series`, "66.7%");
    await visit(`/surveys/${version}?tab=variables`, HOSTILE);
    await visit(`/surveys/${version}?tab=files`, MARKUP);
    await visit(`/surveys/${version}?tab=history`, HOSTILE);
  });

  await test.step("stacks", async () => {
    await visit("/stacking?slot=TZA-2014", "Kenya");
    await visit("/stacking?view=list", person);
    await visit("/finder?has=lstatus", "KEN LFS");
  });

  await test.step("metadata, publications and releases", async () => {
    const workbook = join(app.data, "..", "survey-metadata.csv");
    writeFileSync(workbook, hostile.workbook);
    await app.cli("metadata", "import", workbook, "--as", person);
    await app.cli("preview", version);
    await app.cli("preview", "ouo");

    await visit("/metadata?row=KEN+LFS", HOSTILE);
    await visit("/publications?stage=ready", earlier);
    await visit("/publications?stage=draft", version);
    await visit("/inbox?kind=sign-off", "Access policy");
    await visit("/publications/1", HOSTILE);
    await visit("/publications/1?view=json", "<img src=x");
    await visit("/publications/1?view=variables", HOSTILE);
    await visit("/publications/1?view=files", MARKUP);
    await visit("/releases/ouo/1?view=manifest", person);
    await open(page, "Discard");
    await confirm(page, "Discard the draft");
    await expect(button(page, "Draft a release")).toHaveCount(2);
  });

  await test.step("restricted versions are confirmed again together", async () => {
    await page.goto(`/surveys/${version}`);
    await (await open(page, "Restrict")).getByLabel("Every LFS of Kenya").check();
    await confirm(page, "Restrict now", HOSTILE);
    await expect.poll(() => awaitingPurge(app.db)).toEqual([]);

    await visit("/surveys?standing=restricted", version);
    await page.getByLabel("Select all on this page").check();
    await (await open(page, "Decide 2 selected versions")).getByLabel(/^Official Use/).check();
    await confirm(page, "Approve 2 versions as Official Use", "The office wrote again");
    expect(await app.stacked("ouo")).toEqual([earlier, version]);
  });

  await test.step("a later survey of the series says who restricted it, and nothing is chosen for it", async () => {
    const later = app.library.add(named("KEN_2030_LFS"));
    await page.goto("/jobs");
    await open(page, "Run now");
    await expect.poll(() => app.db.version.count({ where: { name: later, standing: "needs-decision" } })).toBe(1);
    await visit(`/surveys/${later}`, "restricted every LFS of KEN");
    const dialog = await open(page, "Decide");
    await expect(dialog).toContainText("restricted every LFS of KEN");
    await expect(dialog.getByRole("radio", { checked: true })).toHaveCount(0);
    await button(dialog, "Cancel").click();

    await open(page, "End this restriction");
    await confirm(page, "End the restriction", "A new agreement");
    await page.goto("/surveys?standing=needs-decision&q=KEN_2030");
    await pageIsReady(page);
    await page.getByLabel("Select all on this page").check();
    await (await open(page, "Decide 1 selected version")).getByLabel(/^Confidential/).check();
    await confirm(page, "Approve 1 version as Confidential", "It came under the old agreement");
    expect(await app.db.version.findFirst({ where: { name: later } })).toMatchObject({ standing: "approved" });
  });

  await test.step("a restore waits in the inbox for an approver", async () => {
    const now = new Date().toISOString();
    await writeSetting(app.db, "hold", { madeAt: now, since: now, why: "The backup is from today." });
    await visit("/inbox?kind=restore", "Restricted or withheld before the backup");
    await open(page, "Confirm the restore");
    await confirm(page, "The restrictions are complete", "I asked the team");
    expect(await readSetting(app.db, "hold")).toBeNull();
  });

  await test.step("a takeover shows its report before it saves", async () => {
    await page.goto("/settings/takeover");
    await pageIsReady(page);
    const rows = [["filename", "published"], ...[mainland, MARKUP].map((name) => [name, "true"])];
    const file = { name: "export.csv", mimeType: "text/csv", buffer: Buffer.from(stringify(rows)) };
    await page.locator("input[type=file]").setInputFiles(file);
    await expect(page.getByRole("table", { name: "Rows that match no discovered folder" })).toContainText(MARKUP);
    await inspect();

    const adopted = () => app.db.publication.findMany({ where: { isAdopted: true }, select: { name: true } });
    expect(await adopted()).toEqual([]);
    await button(page, "Take over 1 study").click();
    await expect(main).toContainText("To see this report again");
    expect(await adopted()).toEqual([{ name: mainland }]);
  });

  await test.step("jobs, the audit and the settings", async () => {
    const { id } = await app.db.run.findFirst({ where: { job: "sync", status: "PARTIAL" }, orderBy: { id: "asc" } });
    await visit("/jobs?job=sync", person);
    await visit(`/jobs/${id}`, MARKUP);
    await visit("/audit?type=survey.restricted", HOSTILE);
    await visit("/settings", "Funder");
    await visit("/settings?tab=countries", "Kenya");
    await visit("/settings?tab=links", "Turn links on");
    await visit("/status", "Never checked");
  });

  await test.step("addresses that lead nowhere", async () => {
    await visit(`/search?${new URLSearchParams({ q: HOSTILE })}`, "Nothing matches");
    await expect(page.getByLabel("Filter by name")).toHaveValue(HOSTILE);
    await visit("/surveys/NOPE", "There is nothing at this address");

    await page.context().clearCookies();
    await page.goto("/sign-in");
    await inspect();
  });
});
