import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { appToken } from "@/lib/adapters/entra/app-token";
import { explain } from "@/lib/base/errors";
import { readServicePrincipal } from "@/lib/core/settings/service-principal";
import { startTokenStandIn } from "@/tests/stand-ins/entra-token";
import { scratch } from "@/tests/support/scratch";

const GRAPH = "https://graph.microsoft.com";

async function start() {
  const entra = await startTokenStandIn();
  onTestFinished(entra.close);
  const source = (env = {}) => appToken(readServicePrincipal({ ...entra.env, ...env }), `${GRAPH}/.default`);
  return { entra, source, isLive: (token) => entra.claimsOf(`Bearer ${token}`, GRAPH) !== null };
}

function makeCertificate(password) {
  const [key, certificate, both] = ["key", "certificate", "both"].map((name) => join(scratch(), `${name}.pem`));
  const request = `req -x509 -newkey rsa:2048 -subj /CN=curator -passout pass:${password}`.split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "pipe" });
  const pem = readFileSync(certificate, "utf8");
  writeFileSync(both, pem + readFileSync(key, "utf8"));
  return { pem, certificate, both };
}

test("a token is asked for once, and again when a fresh one is wanted", async () => {
  const { entra, source, isLive } = await start();
  const token = source();
  const first = await token();
  expect([isLive(first), await token(), entra.requests.length]).toEqual([true, first, 1]);

  entra.revokeTokens();
  expect(isLive(await token({ fresh: true }))).toBe(true);
  expect(isLive(await token())).toBe(true);
});

test("a token near its end is renewed", async () => {
  const { entra, source } = await start();
  entra.app.lifetimeSeconds = 200;
  const token = source();
  expect(await token()).not.toBe(await token());
});

test("a certificate signs the request, once it is among the application's", async () => {
  const { entra, source, isLive } = await start();
  const { pem, certificate, both } = makeCertificate("open-sesame");
  const using = (path, password) =>
    source({
      AZURE_CLIENT_SECRET: "",
      AZURE_CLIENT_CERTIFICATE_PATH: path,
      AZURE_CLIENT_CERTIFICATE_PASSWORD: password,
    });

  const token = using(both, "open-sesame");
  await expect(token()).rejects.toThrow(/certificate is not one of the application's/);
  entra.app.certificates.push(pem);
  expect(isLive(await token())).toBe(true);

  for (const broken of [using(both), using(both, "wrong"), using(certificate), using(`${both}.absent`)])
    await expect(broken()).rejects.toMatchObject({ code: "BAD_CERTIFICATE" });
});

test.each([
  [{ AZURE_TENANT_ID: randomUUID() }, {}, /no tenant .* Correct AZURE_TENANT_ID/],
  [{ AZURE_CLIENT_ID: randomUUID() }, {}, /no application .* Set AZURE_CLIENT_ID/],
  [{ AZURE_CLIENT_SECRET: "mistyped-secret" }, {}, /secret is wrong .* AZURE_CLIENT_SECRET/],
  [{}, { secretExpired: true }, /secret has expired .* AZURE_CLIENT_SECRET/],
  [{}, { down: true }, /did not answer .* AZURE_AUTHORITY_HOST/],
])("a refusal names the setting to correct, and never the secret: %#", async (env, app, expected) => {
  const { entra, source } = await start();
  Object.assign(entra.app, app);
  const error = await source(env)().catch((thrown) => thrown);
  expect(explain(error)).toMatch(expected);
  expect(error.transient).toBe(entra.app.down);
  expect(inspect(error, { depth: null })).not.toMatch(/mistyped-secret|stand-in~/);
});
