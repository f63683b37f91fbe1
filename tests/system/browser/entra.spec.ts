import { randomUUID } from "node:crypto";
import { decode, encode } from "next-auth/jwt";
import { startOidcStandIn } from "@/tests/stand-ins/oidc";
import { startTlsProxy } from "@/tests/stand-ins/tls-proxy";
import { runCli } from "@/tests/support/cli";
import { named } from "@/tests/support/library";
import { button, confirm, expect, open, pageIsReady, test as base, THA_V2 } from "@/tests/browser/fixtures";

const secret = "one secret for every web server of the installation";
const account = (name, user, roles?) => ({ oid: randomUUID(), name, preferred_username: `${user}@bank.test`, roles });

const test = base.extend({
  tlsProxy: [
    async ({}, provide) => {
      const proxy = await startTlsProxy();
      await provide(proxy);
      await proxy.close();
    },
    { scope: "worker" },
  ],
  entra: [
    async ({ tlsProxy: proxy }, provide) => {
      const entra = await startOidcStandIn(proxy.url, {
        Ana: account("Ana Silva", "asilva", ["viewer", "Approver", "Task.Write"]),
        Ben: account("Ben Adler", "badler", ["approver"]),
        Namesake: account("ANA SILVA", "ASilva", ["approver"]),
        Newcomer: account("Nia Okoro", "nokoro"),
        Outsider: { ...account("Omar Haddad", "ohaddad", ["admin"]), tid: randomUUID() },
      });
      await provide(entra);
      await entra.close();
    },
    { scope: "worker" },
  ],
  settings: ({ entra }, provide) =>
    provide({ ...entra.settings, NEXTAUTH_SECRET: secret, GLD_SESSION_HOURS: "8", GLD_ACCESS_CONTACT: "Mario" }),
});

test.beforeEach(({ app, tlsProxy }) => void (tlsProxy.target = app.port));

async function signInAs(page, label) {
  await button(page, "Sign in with Microsoft").click();
  await button(page, label).click();
}

const sessionCookie = async (page) => (await page.context().cookies()).find(({ name }) => name.includes("gld-curator"));
const activityStatus = (page) => page.evaluate(async () => (await fetch("/api/activity")).status);

/** Gives the browser its session as the server would have made it at another time, or in the other mode. */
async function rewriteSession(page, cookie, changes) {
  const token = { ...(await decode({ token: cookie.value, secret })), ...changes };
  await page.context().addCookies([{ ...cookie, value: await encode({ token, secret }) }]);
}

async function signedIn(app, label, path) {
  const page = await app.stranger();
  await page.goto(path);
  await signInAs(page, label);
  await pageIsReady(page);
  return page;
}

async function approveAndDraft(page) {
  await open(page, "Approve");
  await confirm(page, "Approve as Official Use");
  await open(page, "Prepare draft");
  await expect(page.getByText("so you cannot also sign it off")).toBeVisible();
}

/** Runs a command with none of the server's variables. */
async function expectRefused(app, call, words = `in the browser only. Nothing was saved. Sign in at ${app.origin}`) {
  const ended = await runCli([...call, "--data", app.data]);
  expect(ended).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(words) });
}

test("no role, another tenant or a cancelled sign-in lets nobody in", async ({ app }) => {
  const page = await app.stranger();
  const alert = page.getByRole("main").getByRole("alert");
  const people = await app.db.person.count();
  await page.goto("/inbox");
  await signInAs(page, "Cancel");
  await expect(alert).toContainText("Signing in did not finish");
  await signInAs(page, "Newcomer");
  await expect(alert).toContainText("Your account has no role in GLD Curator. Ask Mario");
  await signInAs(page, "Outsider");
  await expect(alert).toContainText("belongs to another organization");
  expect(await sessionCookie(page)).toBeUndefined();
  expect(await app.db.person.count()).toBe(people);
});

test("behind a TLS proxy, a member arrives at the link that was shared, with their highest role", async ({
  app,
  entra,
  tlsProxy: proxy,
}) => {
  const shared = `${proxy.url}/surveys/${THA_V2}?tab=checks`;
  const page = await app.stranger();
  await page.goto(shared);
  await signInAs(page, "Ana");
  await expect(page.getByText("Signed in as approver Ana Silva (asilva)")).toBeVisible();
  expect(page.url()).toBe(shared);
  expect(entra.authorizations.at(-1)).toMatchObject({
    code_challenge_method: "S256",
    state: expect.any(String),
    nonce: expect.any(String),
  });

  const cookies = await page.context().cookies(proxy.url);
  expect(cookies.filter(({ secure, httpOnly }) => !secure || !httpOnly)).toEqual([]);
  expect(await sessionCookie(page)).toMatchObject({ name: expect.stringMatching(/^__Host-/), sameSite: "Lax" });
  const response = await page.reload();
  expect(response.headers()["strict-transport-security"]).toBe("max-age=31536000");
  expect(await response.text()).not.toContain(entra.settings.AZURE_AD_CLIENT_SECRET);
});

test("a second person must sign off: a new name is not one, and a namesake is", async ({ app, entra }) => {
  const page = await signedIn(app, "Ana", `/surveys/${THA_V2}`);
  await approveAndDraft(page);
  const draft = page.url();

  Object.assign(entra.accounts.Ana, { name: "Ana Costa", preferred_username: "acosta@bank.test" });
  const renamed = await app.stranger();
  await renamed.goto(draft);
  await signInAs(renamed, "Ana");
  await expect(renamed.getByText("Signed in as approver Ana Silva (asilva)")).toBeVisible();
  await expect(renamed.getByText("so you cannot also sign it off")).toBeVisible();

  const namesake = await app.stranger();
  await namesake.goto(draft);
  await signInAs(namesake, "Namesake");
  await open(namesake, "Sign off");
  await confirm(namesake, "Sign off");
  expect(await app.db.publication.findFirst()).toMatchObject({ signedBy: "ANA SILVA (ASilva, 2)" });

  await page.goto("/audit?by=people");
  await expect(page.getByRole("row", { name: "ANA SILVA (ASilva, 2) signed off" })).toBeVisible();
});

test("no link is printed or taken, and a command beside the server decides nothing", async ({
  app,
  tlsProxy: proxy,
}) => {
  const version = named("COL_2018_GEIH");
  const page = await signedIn(app, "Ana", `/surveys/${version}`);
  await approveAndDraft(page);

  expect(app.link).toBe(proxy.url);
  const providers = await page.evaluate(async () => (await fetch("/api/auth/providers")).json());
  expect(Object.keys(providers)).toEqual(["azure-ad"]);
  await Promise.all([
    expectRefused(app, ["login", "Ana", "--role", "admin"]),
    expectRefused(app, ["publish", version, "--as", "Command line"]),
  ]);
  // The sample holds one bad file, so `sync` exits 1.
  expect((await runCli(["sync", "--data", app.data])).stdout).toContain("versions: 1 failed");
  for (const call of [["preview", version], ["verify"]]) await app.cli(...call);
  expect(await runCli(["preview", "ouo", "--data", app.data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Draft it under Releases, at ${proxy.url}`),
  });
});

test("a session from a printed link is not accepted", async ({ app }) => {
  const page = await signedIn(app, "Ana", "/inbox");
  const cookie = await sessionCookie(page);
  await rewriteSession(page, cookie, { issuer: "link" });
  expect(await activityStatus(page)).toBe(401);
});

test("a session ends eight hours after it began, though it was just renewed", async ({ app, entra }) => {
  const page = await signedIn(app, "Ben", "/inbox");
  const cookie = await sessionCookie(page);
  await rewriteSession(page, cookie, { beganAt: Date.now() - 7 * 3_600_000 });
  expect(await activityStatus(page)).toBe(200);
  await rewriteSession(page, cookie, { beganAt: Date.now() - 8 * 3_600_000 });
  await page.evaluate(() => fetch("/api/auth/session").then(() => {}));
  expect(await activityStatus(page)).toBe(401);

  entra.accounts.Ben.roles = ["viewer"];
  await page.goto("/audit?by=people");
  await button(page, "Sign in with Microsoft").click();
  await expect(page.getByText("Signed in as viewer Ben Adler (badler)")).toBeVisible();
  await expect(page).toHaveURL(/audit\?by=people$/);
});

test("signing out ends the session, and any copy of its cookie", async ({ app }) => {
  const page = await signedIn(app, "Ana", "/inbox");
  const copy = await sessionCookie(page);
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in with Microsoft")).toBeVisible();
  expect(await sessionCookie(page)).toBeUndefined();
  await page.context().addCookies([copy]);
  expect(await activityStatus(page)).toBe(401);
});

test("with the server stopped, leaving out the variables opens nothing", async ({ app }) => {
  await app.stop();
  await expectRefused(app, ["approve", "--clean", "--as", "Ana"]);
  await expectRefused(app, ["serve", "--port", "0"], "AZURE_AD_TENANT_ID is not set");
});
