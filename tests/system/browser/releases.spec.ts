import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { button, confirm, expect, expectAccessible, open, pageIsReady, test as base, THA_V2 } from "./fixtures";

const KENYA = "KEN_2020_LFS_V01_M_V01_A_GLD";

const test = base.extend({
  async servers({}, provide) {
    const servers = await startMicrodataStandIn();
    await provide(servers);
    await servers.close();
  },
  settings: ({ servers }, provide) =>
    provide({ ...servers.env, GLD_CATALOG_NAME: "QA Microdata Library", GLD_SECOND_PERSON: "on" }),
});

test("surveys in bulk and two releases reach the Microdata Library, and a restriction takes one back", async ({
  app,
  servers,
}) => {
  const [ana, ben] = [await app.signIn("Ana", "approver"), await app.signIn("Ben", "approver")];
  const isLive = (name) => servers.studies.get(`DDI_${name}_WB`)?.published ?? false;

  for (const country of ["KEN", "THA"]) {
    await ana.goto(`/inbox?country=${country}`);
    await (await open(ana, /^Approve \d+ listed versions/)).getByLabel("Also approve the stacking").check();
    await confirm(ana, "Approve them");
  }

  await test.step("two surveys are drafted, signed by a second person, and sent together", async () => {
    await ana.goto("/publications?stage=ready");
    await pageIsReady(ana);
    for (const name of [KENYA, THA_V2]) await ana.getByRole("row", { name }).getByRole("checkbox").check();
    await open(ana, "Draft 2 selected");
    await expect(ana.getByText("2 drafts are being prepared.")).toBeVisible();
    await ana.goto("/publications?stage=draft");
    await expect((await open(ana, "Sign off all 2")).getByText("so you cannot also sign it off")).toHaveCount(2);

    await ben.goto("/publications?stage=draft");
    await expect((await open(ben, "Sign off all 2")).getByText("Will be signed")).toHaveCount(2);
    await expectAccessible(ben);
    await confirm(ben, "Sign them off");
    await ben.goto("/publications?stage=signed");
    await open(ben, "Publish all 2");
    await confirm(ben, "Publish to the QA Microdata Library");
    await ben.goto("/publications");
    await expect(ben.getByRole("link", { name: "Open in the catalog" })).toHaveCount(2);
    expect([KENYA, THA_V2].map(isLive)).toEqual([true, true]);
  });

  const pane = (page) => page.getByRole("region", { name: "Official Use stack" });
  async function signAndPublish(number) {
    await ben.goto(`/releases/ouo/${number}`);
    await open(ben, "Sign off");
    await confirm(ben, "Sign off");
    await ben.goto("/releases");
    await open(ben, "Publish");
    await confirm(ben, "Publish to the QA Microdata Library");
    await expect(pane(ben).getByRole("row", { name: `V${number}` })).toContainText("Published");
    expect(isLive(`GLD_HARMONIZED_OUO_V${number}`)).toBe(true);
  }

  await test.step("the first release is checked, takes a note, and is published by its own button", async () => {
    await ana.goto("/releases");
    await pageIsReady(ana);
    await button(pane(ana), "Draft a release").click();
    await expect(ana.getByText("Disclosure check: passed")).toBeVisible();
    await expect(ana.getByText("You drafted GLD_HARMONIZED_OUO_V1")).toBeVisible();
    await open(ana, "Add a note");
    await confirm(ana, "Save the note", "A <b>synthetic</b> sample");
    await expect(ana.getByText("A <b>synthetic</b> sample")).toBeVisible();
    await expectAccessible(ana);

    await signAndPublish(1);
    await expect(pane(ben)).toContainText("nothing to release");
    await expectAccessible(ben);
  });

  await test.step("a restriction flags it, and the second release says what went", async () => {
    app.library.writeReadme(KENYA, "confidential");
    await ana.goto("/jobs");
    await open(ana, "Run now");
    await expect(pane(ben).getByText("Disclosure risk")).toBeVisible();
    await signAndPublish(2);
    await ben.goto("/releases/ouo/2");
    await expect(ben.getByText("Removed data for KEN 2020.")).toBeVisible();

    await ben.goto("/releases/ouo/1");
    await pageIsReady(ben);
    await ben.getByLabel("Compare with").selectOption("GLD_HARMONIZED_OUO_V2");
    await expect(ben.getByText("1 slot added.")).toBeVisible();
    await open(ben, "Withdraw");
    await confirm(ben, "Withdraw the study", "Kenya changed its terms");
    await expect(ben.getByRole("status").getByText("Withdrawn", { exact: true })).toBeVisible();
    expect(servers.studies.get("DDI_GLD_HARMONIZED_OUO_V1_WB")).toMatchObject({ published: false, variables: [] });

    await button(ben, "Rebuild").click();
    await expect(ben.getByText(`Left out ${KENYA}.`)).toBeVisible();
  });
});
