import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { proxyFor } from "@/lib/base/proxy";
import { readSettings } from "@/lib/core/settings/settings";
import { startBankNetwork } from "@/tests/stand-ins/bank-network";
import { startDatabricks } from "@/tests/stand-ins/databricks/workspace";
import { startGraphStandIn } from "@/tests/stand-ins/graph";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { startTeamsStandIn } from "@/tests/stand-ins/teams";
import { quickDataFolder, runCli } from "@/tests/support/cli";
import { scratch } from "@/tests/support/scratch";

const PROXY = "http://proxy.bank.test:8080";

test.each([
  ["https://graph.test", {}, PROXY],
  ["https://graph.test", { HTTPS_PROXY: "", https_proxy: "proxy.bank.test:8080" }, PROXY],
  ["http://nada.test", {}, null],
  ["http://nada.test", { HTTP_PROXY: PROXY }, PROXY],
  ["http://127.0.0.1:3000", { HTTP_PROXY: PROXY }, null],
  ["https://localhost", {}, null],
  ["https://editor.bank.test", { NO_PROXY: "other.test, BANK.test" }, null],
  ["https://editor.bank.test", { no_proxy: ".bank.test" }, null],
  ["https://bank.test", { NO_PROXY: "*.bank.test" }, null],
  ["https://riverbank.test", { NO_PROXY: "bank.test," }, PROXY],
  ["https://editor.bank.test", { NO_PROXY: "bank.test:443" }, null],
  ["https://editor.bank.test:8443", { NO_PROXY: "bank.test:443" }, PROXY],
  ["https://graph.test", { NO_PROXY: "*" }, null],
])("with HTTPS_PROXY set, %s and %j go through %s", (address, env, expected) => {
  expect(proxyFor(address, { HTTPS_PROXY: PROXY, ...env })).toBe(expected);
});

test("a proxy that cannot be used stops the start without being quoted, unless nothing would call out", () => {
  const env = { HTTPS_PROXY: "socks5://ana:her-password@proxy.bank.test" };
  expect(() => readSettings(env)).not.toThrow();
  expect(() => readSettings({ ...env, GLD_TEAMS_WEBHOOK: "https://teams.test/?sig=1" })).toThrow(
    /^HTTPS_PROXY must be a web address, such as http:\/\/proxy.example.org:8080.$/,
  );
});

test("every service is called through the proxy, but for a host in NO_PROXY", async () => {
  const network = await startBankNetwork(scratch());
  const [graph, catalog, teams] = await Promise.all([
    startGraphStandIn(scratch()),
    startMicrodataStandIn(),
    startTeamsStandIn(),
  ]);
  for (const { close } of [network, graph, catalog, teams]) onTestFinished(close);
  const databricks = await startDatabricks({ engine: async () => ({ columns: ["n"], rows: [["1"]] }) });
  const env = { ...graph.env, ...catalog.env, ...databricks.oauthEnv, GLD_TEAMS_WEBHOOK: teams.webhook };
  const names = ["AZURE_AUTHORITY_HOST", "DATABRICKS_HOST", "GLD_EDITOR_URL", "GLD_GRAPH_HOST", "GLD_TEAMS_WEBHOOK"];
  for (const name of names) {
    const { origin } = new URL(env[name]);
    env[name] = env[name].replace(origin, await network.addHost(name, () => origin));
  }

  const data = quickDataFolder(join(scratch(), "data"), null);
  const NO_PROXY = new URL(env.GLD_EDITOR_URL).host;
  const { stdout } = await runCli(["doctor", "--post-to-teams", "--data", data], { ...env, ...network.env, NO_PROXY });
  const ways = network.requests.map(({ name, isProxied }) => `${name} ${isProxied}`);
  expect([...new Set(ways)].sort(), stdout).toEqual(names.map((name) => `${name} ${name !== "GLD_EDITOR_URL"}`));
  expect(teams.cards).toHaveLength(1);
  expect(stdout).toMatch(/passed.*Write, read and delete in volume/);
});
