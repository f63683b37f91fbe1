import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { executeRun } from "@/jobs/runner/execute-run";
import { openHost } from "@/jobs/runner/host";
import { closeServices, openServices } from "@/jobs/runner/services";
import { requestRun, SYNC } from "@/lib/core/runs/queue";
import { liveWorkers } from "@/lib/core/runs/workers";
import { claimDataFolder } from "@/lib/core/settings/data-folder";
import { readSettings } from "@/lib/core/settings/settings";
import { startTokenStandIn } from "@/tests/stand-ins/entra-token";
import { startTeamsStandIn } from "@/tests/stand-ins/teams";
import { runCli, startCli } from "@/tests/support/cli";
import { withDatabase } from "@/tests/support/database";
import { libraryAt, named } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";

const database = withDatabase();
const SOON = { timeout: 90_000, interval: 50 };

let teams;
beforeAll(async () => void (teams = await startTeamsStandIn()));
afterAll(() => teams.close());

function anInstallation() {
  const library = libraryAt(scratch());
  library.add(named("KEN_2016_LFS"));
  return { GLD_DATA_DIR: join(scratch(), "data"), GLD_LIBRARY: library.root, DATABASE_URL: database.url };
}

/** No job here gets as far as these, so any server of the test's own will do. */
const anEditor = () => ({ GLD_EDITOR_URL: teams.origin, NADA_API_KEY: "key-0123456789", GLD_EDITOR_CONNECTION: "1" });
const aWorkspace = () => ({
  DATABRICKS_HOST: teams.origin,
  DATABRICKS_WAREHOUSE_ID: "w",
  DATABRICKS_CATALOG: "c",
  DATABRICKS_SCHEMA: "s",
  DATABRICKS_VOLUME: "v",
  DATABRICKS_CLIENT_ID: "id",
  DATABRICKS_CLIENT_SECRET: "secret-0123456789",
});

const open = (env) => openHost(readSettings(env), () => {});
const refusalOf = (env) =>
  open(env).then(
    (host) => host.close(),
    ({ code }) => code,
  );

/** The results that doctor printed for each connection. */
const resultsIn = (stdout) =>
  Object.fromEntries(
    stdout
      .split(/^(?=\S)/m)
      .map((part) => [part.split("\n")[0], [...new Set(part.match(/(?<=^ {2})(passed|FAILED|not \w+)/gm))].join()]),
  );

test("doctor passes a sound installation without posting, and a command with no server tells Teams itself", async () => {
  const env = { ...anInstallation(), GLD_TEAMS_WEBHOOK: teams.webhook };
  const { code, stdout } = await runCli(["doctor"], env);
  expect(resultsIn(stdout)).toEqual({
    Database: "passed",
    Worker: "not checked",
    Library: "passed",
    Lake: "passed",
    Catalog: "passed",
    "Sign-in": "not used",
    Teams: "not checked",
    GitHub: "not used",
  });
  expect([code, teams.requests]).toEqual([0, []]);

  expect(await runCli(["sync"], env)).toMatchObject({ code: 0, stderr: expect.not.stringContaining("{") });
  expect(teams.messages().map(([title]) => title)).toEqual(["GLD Curator: 1 new review"]);
  expect(existsSync(join(env.GLD_DATA_DIR, "database"))).toBe(false);
});

test("doctor names every fault at once, with half-set groups and no database, and ties nothing down", async () => {
  const entra = await startTokenStandIn();
  onTestFinished(entra.close);
  const env = {
    ...anInstallation(),
    // It speaks HTTP, so it is no database.
    DATABASE_URL: `postgresql://gld:the-password@${new URL(teams.origin).host}/gld`,
    GLD_EDITOR_URL: teams.origin,
    GLD_TEAMS_WEBHOOK: `${teams.webhook}-cut`,
    AZURE_AUTHORITY_HOST: entra.env.AZURE_AUTHORITY_HOST,
    AZURE_AD_TENANT_ID: entra.env.AZURE_TENANT_ID,
    AZURE_AD_CLIENT_ID: entra.env.AZURE_CLIENT_ID,
    AZURE_AD_CLIENT_SECRET: "the-secret-id",
    NEXTAUTH_URL: "https://curator.example.org",
  };
  const { code, stdout, stderr } = await runCli(["doctor", "--post-to-teams"], env);

  expect(code).toBe(1);
  expect(resultsIn(stdout)).toEqual({
    Database: "FAILED",
    Worker: "not checked",
    Library: "passed",
    Lake: "not checked",
    Catalog: "FAILED",
    "Sign-in": "FAILED,not checked",
    Teams: "FAILED",
    GitHub: "not checked",
  });
  for (const advice of ["Check DATABASE_URL", "NADA_API_KEY is not set", "Set AZURE_AD_CLIENT_SECRET", "with its sig"])
    expect(stdout).toContain(advice);
  for (const secret of ["the-password", "the-secret-id", teams.signature])
    expect(stdout + stderr).not.toContain(secret);
  expect(existsSync(env.GLD_DATA_DIR)).toBe(false);
});

test("a mistyped database or library can be corrected, until a version has been found", async () => {
  const env = anInstallation();
  const [wrong, unnamed] = [scratch(), ""].map((GLD_LIBRARY) => ({ ...env, GLD_LIBRARY }));
  const noDatabase = `postgresql://gld@${new URL(teams.origin).host}/gld`;
  expect(await refusalOf({ ...env, DATABASE_URL: noDatabase })).toBe("DATABASE_UNREACHABLE");
  expect(() => claimDataFolder(readSettings({ ...env, DATABASE_URL: "" }))).not.toThrow();

  await (await open(wrong)).close();
  // The second arrives while the folder still remembers the wrong one, and waits for the lock.
  const [correcting, late] = [open(env), refusalOf(wrong)];
  const corrected = await correcting;
  const services = openServices(corrected.db, corrected.settings);
  await executeRun(services, await requestRun(corrected.db, SYNC, "Ana", new Date()));
  await closeServices(services);
  await corrected.close();

  expect(await late).toBe("OTHER_LIBRARY");
  expect(claimDataFolder(readSettings(unnamed)).library).toBe(env.GLD_LIBRARY);
});

test("a data folder and a database that do not belong together are refused", async () => {
  const env = anInstallation();
  await (await open(env)).close();
  expect(await refusalOf({ ...env, GLD_DATA_DIR: scratch() })).toBe("OTHER_DATA_FOLDER");

  mkdirSync(join(env.GLD_DATA_DIR, "lake"));
  await database.db.setting.deleteMany();
  await expect(open(env)).rejects.toThrow("none of the decisions");
});

test("a command beside a server is refused unless it has the server's catalog and lake", async () => {
  const env = anInstallation();
  const server = await open({ ...env, ...anEditor() });
  onTestFinished(server.close);
  await server.announceServer(3000);

  expect(await refusalOf(env)).toBe("OTHER_DESTINATION");
  expect(await refusalOf({ ...env, ...anEditor(), ...aWorkspace() })).toBe("OTHER_LAKE");
  expect(await refusalOf({ ...env, ...anEditor(), GLD_DATA_DIR: scratch() })).toBe("OTHER_DATA_FOLDER");
  const command = await open({ ...env, ...anEditor() });
  onTestFinished(command.close);
  expect(command.isAttached).toBe(true);
});

test("a worker with a data folder of its own takes runs, logs JSON lines, and leaves when told", async () => {
  const { db } = database;
  const env = { ...anInstallation(), ...anEditor(), ...aWorkspace() };
  const server = await open(env);
  onTestFinished(server.close);
  const { child, ended } = startCli(["worker", "--data", scratch()], env);
  onTestFinished(() => void child.kill("SIGKILL"));

  const runId = await requestRun(db, { job: "documentation", subject: "github" }, "Ana", new Date());
  await expect.poll(() => db.run.count({ where: { status: "SUCCEEDED" } }), SOON).toBe(1);
  expect(await liveWorkers(db)).toHaveLength(1);
  child.kill();

  const { code, stdout, stderr } = await ended;
  expect([code, stdout, await liveWorkers(db)]).toEqual([0, "", []]);
  expect(
    stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toContainEqual(
    expect.objectContaining({ name: "worker", level: "info", runId, job: "documentation", msg: "The run started" }),
  );
});
