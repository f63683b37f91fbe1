import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeSetting } from "@/lib/core/db/settings";
import { saveHeartbeat } from "@/lib/core/runs/workers";
import { describeStatus } from "@/lib/features/operations/status";
import { startTokenStandIn } from "@/tests/stand-ins/entra-token";
import { startGitHubStandIn } from "@/tests/stand-ins/github";
import { startTeamsStandIn } from "@/tests/stand-ins/teams";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { crash, interrupt, makeWorld } from "@/tests/support/world";

const database = withDatabase();

test("the Status page shows nothing as passed until a worker has tried it, and Teams only when asked", async () => {
  const [teams, github, entra] = await Promise.all([
    startTeamsStandIn(),
    startGitHubStandIn(["KEN"]),
    startTokenStandIn(),
  ]);
  for (const { close } of [teams, github, entra]) onTestFinished(close);
  const env = {
    GLD_TEAMS_WEBHOOK: teams.webhook,
    GLD_GITHUB_API: github.url,
    AZURE_AUTHORITY_HOST: entra.env.AZURE_AUTHORITY_HOST,
    AZURE_AD_TENANT_ID: entra.env.AZURE_TENANT_ID,
    AZURE_AD_CLIENT_ID: entra.env.AZURE_CLIENT_ID,
    AZURE_AD_CLIENT_SECRET: entra.env.AZURE_CLIENT_SECRET,
    NEXTAUTH_URL: "https://curator.example.org",
  };
  const world = makeWorld(database, { env });
  const { db } = world;
  async function results() {
    const { current, stored } = await describeStatus(db, new Date());
    return [...new Set([...current, ...stored].map(({ connection, result }) => `${connection} ${result}`))];
  }

  expect(await results()).toEqual([
    "Database passed",
    "Worker failed",
    ...["Library", "Lake", "Catalog", "Sign-in", "Teams", "GitHub"].map((name) => `${name} not checked`),
  ]);

  await saveHeartbeat(db, "a worker");
  interrupt(world.services.catalog, "probe", "before", crash);
  await world.act("checkConnections", { postToTeams: false });
  expect(await results()).toEqual([
    "Database passed",
    "Worker passed",
    "Library failed",
    "Lake passed",
    "Catalog failed",
    "Sign-in passed",
    "Sign-in not checked",
    "Teams not checked",
    "GitHub not used",
  ]);
  expect([teams.requests, github.requests]).toEqual([[], []]);
  expect((await describeStatus(db, new Date())).checked).toEqual({
    at: expect.any(Date),
    worker: world.services.worker,
  });

  await writeSetting(db, "documentation-links", { enabled: true });
  await world.act("checkConnections", { postToTeams: true });
  expect(await results()).toEqual(expect.arrayContaining(["Catalog passed", "Teams passed", "GitHub passed"]));
  expect(teams.messages()).toEqual([["GLD Curator: this is a test message."]]);
});

test("a pass is out of date once a run that uses the connection has failed, until that job works again", async () => {
  const world = makeWorld(database);
  const name = world.library.add(named("KEN_2016_LFS"));
  await world.takeIn();
  const { idno } = await world.deposit(name);
  await world.act("checkConnections", { postToTeams: false });
  async function shown() {
    const { stored, failedSince } = await describeStatus(world.db, new Date());
    const resultOf = (name) => [...new Set(stored.filter((one) => one.connection === name).map((one) => one.result))];
    return [...resultOf("Library"), ...resultOf("Catalog"), ...failedSince.map(({ run }) => run.title)];
  }
  rmSync(join(world.dataDir, "catalog", idno, `${idno}.json`));
  await world.act("checkCatalog", {});
  expect(await shown()).toEqual(["passed", "passed"]);

  const { root } = world.library;
  renameSync(root, `${root}-away`);
  await world.sync();
  expect(await shown()).toEqual(["outdated", "passed", "Daily job"]);

  renameSync(`${root}-away`, root);
  await world.sync();
  expect(await shown()).toEqual(["passed", "passed"]);
});
