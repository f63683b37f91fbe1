// A restriction goes from a README in SharePoint out of Databricks and the catalog, with every connection set.
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { connect } from "@/lib/core/db/client";
import { startBankNetwork } from "@/tests/stand-ins/bank-network";
import { startWorkspace } from "@/tests/stand-ins/databricks/server";
import { startGraphStandIn } from "@/tests/stand-ins/graph";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { startOidcStandIn } from "@/tests/stand-ins/oidc";
import { startTeamsStandIn } from "@/tests/stand-ins/teams";
import { startTlsProxy } from "@/tests/stand-ins/tls-proxy";
import { startServer } from "@/tests/support/cli";
import { readParquet } from "@/tests/support/delta";
import { libraryAt, named } from "@/tests/support/library";
import { postgresBin } from "@/tests/support/locations";
import { startCluster } from "@/tests/support/cluster";
import { findBrowser } from "../../../scripts/browser.js";
import { button, confirm, expect, open } from "@/tests/browser/fixtures";

const [KENYA, THAILAND] = ["KEN_2016_LFS", "THA_2021_LFS-Q2"].map((survey) => named(survey));
const IDNO = `DDI_${KENYA}_WB`;
const approver = (name) => ({ oid: randomUUID(), name, preferred_username: `${name}@bank.test`, roles: ["approver"] });

const test = base.extend({
  /** The production build with every connection set. Entra ID, Databricks and the Editor are beyond a proxy. */
  bank: [
    async ({}, provide) => {
      const root = mkdtempSync(join(tmpdir(), "gld-connected-"));
      const folder = (name) => mkdirSync(join(root, name), { recursive: true });
      const started = [];
      const keep = async (starting) => (started.unshift(await starting), started[0]);
      try {
        const library = libraryAt(folder("library"));
        for (const name of [KENYA, THAILAND]) library.add(name);
        const network = await keep(startBankNetwork(folder("network")));
        const graph = await keep(startGraphStandIn(library.root));
        graph.tenant.content = "bytes";
        const databricks = await keep(startWorkspace(folder("workspace"), graph.entra));
        const [catalog, teams] = [await keep(startMicrodataStandIn()), await keep(startTeamsStandIn())];
        const [cluster, front] = [await keep(startCluster()), await keep(startTlsProxy())];

        // One host signs people in, and gives the jobs their tokens.
        const { AZURE_AUTHORITY_HOST: tokens, AZURE_TENANT_ID: jobsTenant } = graph.env;
        const reachedAt = (own) => network.addHost("Entra", (path) => (path.includes(jobsTenant) ? tokens : own));
        const entra = await keep(
          startOidcStandIn(front.url, { Ana: approver("Ana"), Ben: approver("Ben") }, reachedAt),
        );
        const server = await startServer(join(root, "data"), {
          ...{ ...graph.env, ...databricks.env, ...catalog.env, ...entra.settings, ...network.env },
          DATABRICKS_HOST: await network.addHost("Databricks", () => databricks.env.DATABRICKS_HOST),
          GLD_EDITOR_URL: await network.addHost("Editor", () => catalog.editorUrl),
          GLD_TEAMS_WEBHOOK: teams.webhook,
          DATABASE_URL: cluster.url,
        });
        front.target = server.port;
        const db = connect(cluster.url);
        started.unshift({ close: () => db.$disconnect() }, { close: server.stop });
        await provide({ url: front.url, library, network, databricks, catalog, teams, db, server });
      } finally {
        for (const { close } of started) await close();
        rmSync(root, { recursive: true, force: true });
      }
    },
    { scope: "worker", timeout: 240_000 },
  ],

  /** The second person, with Kenya and Thailand stacked and Kenya published. */
  async ben({ bank, browser }, provide, testInfo) {
    const ben = await signIn(browser, bank, "Ben");
    if ((await bank.db.publication.count()) === 0) await publish(bank, await signIn(browser, bank, "Ana"), ben);
    await provide(ben);
    await ben.close();
    if (testInfo.status !== "passed") console.error(bank.server.output.stderr);
  },
});

test.skip(!process.env.GLD_TEST_SPARK, "It needs Spark: npm run test:spark");
test.skip(!process.env.CI && !(postgresBin && findBrowser()), "It needs Debian's postgresql package, and Chromium");

const active = { status: { in: ["QUEUED", "RUNNING"] } };
const jobsDone = ({ db }) => expect.poll(() => db.run.count({ where: active }), { timeout: 400_000 }).toBe(0);
const isLive = ({ catalog }) => catalog.studies.get(IDNO)?.published ?? false;
const surveysOf = (rows) => [...new Set(rows.map(({ pid }) => pid.split("#")[0]))].sort();
const topItem = (page) => page.getByRole("list", { name: "Items" }).getByRole("listitem").first();

/** In every file of the table, whether or not its head still lists that file. */
async function inOpenStorage({ databricks }) {
  const dir = join(process.env.GLD_TEST_SPARK_TABLES, databricks.openSchema, "gld_harmonized_ouo");
  const files = readdirSync(dir, { recursive: true }).filter((path) => path.endsWith(".parquet"));
  return surveysOf((await Promise.all(files.map((path) => readParquet(join(dir, path))))).flat());
}

async function signIn(browser, { url }, name) {
  const page = await browser.newPage({ baseURL: url, ignoreHTTPSErrors: true, reducedMotion: "reduce" });
  await page.goto("/inbox");
  await button(page, "Sign in with Microsoft").click();
  await button(page, name).click();
  await expect(page.getByText(`Signed in as approver ${name}`)).toBeVisible();
  return page;
}

async function publish(bank, ana, ben) {
  await jobsDone(bank);
  await ana.goto("/inbox");
  await (await open(ana, "Approve all clean versions")).getByLabel("Also approve the stacking").check();
  await confirm(ana, "Approve them");
  await ana.goto(`/surveys/${KENYA}`);
  await open(ana, "Prepare draft");
  await ana.waitForURL(/publications/);
  await jobsDone(bank);
  await ben.goto(ana.url());
  await ana.close();
  await open(ben, "Sign off");
  await confirm(ben, "Sign off");
  await open(ben, "Publish");
  await confirm(ben, /^Publish to the/);
  await jobsDone(bank);
}

async function runDailyJob(bank, ben) {
  await ben.goto("/jobs");
  await open(ben, "Run now");
  await expect(ben.getByText("The daily job has started.")).toBeVisible();
  await jobsDone(bank);
}

/** Kenya's README turns Confidential while the catalog is out of reach. It does nothing the second time. */
async function restrict(bank, ben) {
  if (await bank.db.version.count({ where: { name: KENYA, standing: "restricted" } })) return;
  bank.catalog.intercept(() => "cut-before");
  bank.library.writeReadme(KENYA, "confidential");
  await runDailyJob(bank, ben);
}

async function withdraw(bank, ben) {
  await ben.goto("/inbox");
  await open(ben, "Withdraw");
  await confirm(ben, "Withdraw the study", "The office changed its terms");
  await jobsDone(bank);
  await ben.goto("/inbox");
}

test.afterEach("only the browser went past the proxy", ({ bank: { network } }) => {
  const direct = network.requests.filter(({ isProxied }) => !isProxied).map(({ path }) => path);
  expect(direct.filter((path) => !/\/authorize|^\/pick\/|^\/favicon/.test(path))).toEqual([]);
});

test("two surveys are stacked, and one is published", async ({ bank, ben }) => {
  expect([isLive(bank), await inOpenStorage(bank)]).toEqual([true, [KENYA, THAILAND]]);
  await expect(ben.getByText("It matches what was signed off")).toBeVisible();
});

test("a README turns Confidential, and the rows go although the catalog is out of reach", async ({ bank, ben }) => {
  const { databricks, teams } = bank;
  const openStack = `main.${databricks.openSchema}.gld_harmonized_ouo`;
  await restrict(bank, ben);
  expect([await inOpenStorage(bank), databricks.unity.hasStatistics(openStack)]).toEqual([[THAILAND], false]);
  const all = await databricks.sql(`SELECT pid FROM main.${databricks.schema}.gld_harmonized_all`);
  expect(surveysOf(all)).toEqual([KENYA, THAILAND]);
  await expect.poll(() => teams.messages().flat().join()).toContain("disclosure risk");
});

for (const [title, fault, said] of [
  ["is out of reach", "cut-before", "did not answer"],
  ["has a gateway that says 404", { status: 404, json: { message: "Not Found" } }, "Not Found"],
]) {
  test(`nothing counts as withdrawn while the catalog ${title}`, async ({ bank, ben }) => {
    await restrict(bank, ben);
    bank.catalog.intercept(() => fault);
    await withdraw(bank, ben);
    await expect(topItem(ben)).toContainText("Disclosure risk");
    await expect(ben.getByRole("region", { name: "The item" })).toContainText(said);
    expect(isLive(bank)).toBe(true);
  });
}

test('NADA\'s own wrong "not found" is believed, until the next daily job finds the study and withdraws it', async ({
  bank,
  ben,
}) => {
  const { catalog } = bank;
  await restrict(bank, ben);
  const denial = { status: 400, json: { status: "failed", message: "IDNO-NOT-FOUND" } };
  catalog.intercept(({ service, path }) => (service === "nada" && path.includes(IDNO) ? denial : undefined));
  await withdraw(bank, ben);
  expect(isLive(bank)).toBe(true);
  // Nothing tells this answer from a true one, so for now the inbox shows no risk.
  await expect(topItem(ben)).not.toContainText("Disclosure risk");

  catalog.intercept(null);
  await runDailyJob(bank, ben);
  expect(isLive(bank)).toBe(false);
  const held = [...catalog.studies.get(IDNO).files.values()];
  expect(held.filter((bytes) => bytes.includes(`${KENYA}#0`))).toEqual([]);
  await ben.goto("/inbox?kind=failed-job");
  await expect(ben.getByText("back in the catalog after being withdrawn").first()).toBeVisible();
  await ben.goto("/inbox");
  await expect(topItem(ben)).not.toContainText("Disclosure risk");
});
