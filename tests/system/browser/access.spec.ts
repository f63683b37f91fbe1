import { once } from "node:events";
import { get } from "node:http";
import { roles } from "@/lib/core/roles";
import { endpoint, inBuild, inFileTree, pageAlone, serverActions } from "@/tests/features/auth/endpoints";
import { ACTION_ROLES, COMMAND_ROLES, OPEN_TO_ALL, PAGE_ROLES } from "@/tests/features/auth/expected-roles";
import { button, expect, KENYA, pageIsReady, test as base } from "@/tests/browser/fixtures";

const test = base.extend({
  /** A stranger and a person of each role. Nothing that they ask for may reach the audit trail. */
  async callers({ app }, provide) {
    const stranger = await app.stranger();
    const people = {};
    for (const role of roles) people[role] = await app.requestsAs(role, role);
    const events = await app.db.auditEvent.count();
    await provide({ stranger, people });
    expect(await app.db.auditEvent.count()).toBe(events);
  },
});

const guarded = () =>
  inBuild()
    .map(endpoint)
    .filter(({ pattern }) => !OPEN_TO_ALL.includes(pattern));
const rolesUpTo = (needed) => roles.slice(0, roles.indexOf(needed) + 1);

/** Where a request is redirected to, or else its status. */
async function answerTo(caller, method, path) {
  const response = await caller.fetch(path, { method, maxRedirects: 0 });
  return response.headers().location ?? String(response.status());
}

/** Where a page, asked for without its layouts, turns its caller away to. Null when it does not. */
async function turnedTo(caller, page) {
  const text = await (await caller.get(page.path, { headers: pageAlone(page) })).text();
  expect(text, `${page.pattern} came with its layout`).not.toContain("Skip to the page");
  return text.match(/NEXT_REDIRECT;\w+;(\/sign-in|\/role-needed[^;]*)/)?.[1] ?? null;
}

/** Calls an action as a stranger and as each role up to the one that it needs. `input` is never valid, so nothing is saved. */
async function tryAction(app, { stranger, people }, { id, name, path }, input, needed) {
  const what = `${name} ${input[0]}`;
  const call = async (caller) =>
    (
      await caller.post(path, { headers: { "Next-Action": id, Origin: app.origin }, data: JSON.stringify(input) })
    ).text();
  expect.soft(await call(stranger.request), `${what} for a stranger`).toContain("no longer signed in");
  for (const role of rolesUpTo(needed)) {
    const refusal = (await call(people[role])).match(/This needs the \w+ role|no longer signed in/)?.[0];
    expect.soft(refusal, `${what} for the ${role}`).toBe(role === needed ? undefined : `This needs the ${needed} role`);
  }
}

test("the file tree, the build and the table of roles agree", () => {
  expect(inBuild()).toEqual(inFileTree());
  expect(guarded().map(({ pattern }) => pattern)).toEqual(expect.arrayContaining(Object.keys(PAGE_ROLES)));
  expect
    .soft(
      serverActions()
        .map(({ name }) => name)
        .sort(),
    )
    .toEqual(Object.keys(ACTION_ROLES).sort());
});

test("every page refuses a stranger and each lower role", async ({ callers: { stranger, people } }) => {
  for (const page of guarded().filter(({ isPage }) => isPage)) {
    const { pattern, path } = page;
    expect.soft(await answerTo(stranger.request, "GET", path), `${pattern} for a stranger`).toMatch(/^\/sign-in\?/);
    expect.soft(await turnedTo(stranger.request, page), `${pattern} alone, for a stranger`).toBe("/sign-in");

    const needed = PAGE_ROLES[pattern] ?? "viewer";
    for (const role of rolesUpTo(needed)) {
      const expected = role === needed ? null : `/role-needed?role=${needed}`;
      expect.soft(await turnedTo(people[role], page), `${pattern} for the ${role}`).toBe(expected);
    }
  }
});

test("every route refuses a stranger and each lower role", async ({ callers: { stranger, people } }) => {
  for (const { pattern, path } of guarded().filter(({ isPage }) => !isPage)) {
    for (const method of ["GET", "POST", "PUT", "PATCH", "DELETE"]) {
      const answer = await answerTo(stranger.request, method, path);
      expect.soft(answer, `${method} ${pattern} for a stranger`).toMatch(/^(401$|405$|\/sign-in\?)/);
      if (answer === "405") continue;

      const needed = PAGE_ROLES[pattern] ?? "viewer";
      for (const role of rolesUpTo(needed)) {
        const isRefused = /^(401$|403$|\/sign-in|\/role-needed)/.test(await answerTo(people[role], method, path));
        expect.soft(isRefused, `${method} ${pattern} refuses the ${role}`).toBe(role !== needed);
      }
    }
  }
});

test("every action refuses a stranger and each lower role", async ({ app, callers }) => {
  for (const action of serverActions()) await tryAction(app, callers, action, [null], ACTION_ROLES[action.name]);
});

test("every command, performed or previewed, refuses a stranger and each lower role", async ({ app, callers }) => {
  for (const action of serverActions().filter(({ name }) => name.endsWith("Command"))) {
    await Promise.all(
      Object.entries(COMMAND_ROLES).map(([name, role]) => tryAction(app, callers, action, [name, false], role)),
    );
  }
});

test("another site's name is refused, except by the health check", async ({ app }) => {
  const stranger = await app.stranger();
  async function status(path, host) {
    const [response] = await once(get(app.origin + path, { headers: { host }, agent: false }), "response");
    return response.resume().statusCode;
  }
  for (const path of ["/sign-in", "/api/auth/csrf", "/icon.svg"]) {
    expect([await status(path, `rebound.test:${app.port}`), await status(path, "localhost")]).toEqual([421, 200]);
  }
  expect(await status("/api/health", "web:3000")).toBe(200);
  expect((await stranger.request.post("/api/auth/signout", { data: "x".repeat(40_000) })).status()).toBe(413);
});

test("each response has the headers and a nonce of its own, and a script without it does not run", async ({ app }) => {
  const stranger = await app.stranger();
  const [first, second] = [(await stranger.goto("/sign-in")).headers(), (await stranger.reload()).headers()];
  expect(first).toMatchObject({ "x-frame-options": "DENY", "x-content-type-options": "nosniff" });
  expect(first).not.toHaveProperty("strict-transport-security");
  expect(first["content-security-policy"]).not.toBe(second["content-security-policy"]);

  await stranger.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", '<button id="injected" onclick="window.ran = true"></button>');
    document.getElementById("injected").click();
  });
  await expect.poll(() => app.errors).toEqual([expect.stringContaining("script-src-attr blocked inline")]);
  expect(await stranger.evaluate(() => window.ran)).toBeUndefined();
  app.errors.pop();
});

test("a link works once", async ({ app }) => {
  const stranger = await app.stranger();
  const link = await app.cli("login", "Vera", "--role", "viewer");
  const viewer = await app.stranger();
  await viewer.goto(link);
  await expect(viewer.getByText("Signed in as viewer Vera")).toBeVisible();
  await stranger.goto(link);
  await expect(stranger.getByText("already been used")).toBeVisible();
});

test("a viewer sees which role is needed, and can sign out", async ({ app }) => {
  const viewer = await app.signIn("Vera", "viewer");
  await viewer.goto(`/surveys/${KENYA}`);
  await expect(viewer.getByText("You need the analyst role")).toBeVisible();
  await expect(button(viewer, "Decide")).toHaveCount(0);
  await viewer.goto("/role-needed?role=admin");
  await expect(viewer.getByRole("heading", { name: "You need the admin role" })).toBeVisible();

  await pageIsReady(viewer);
  await button(viewer, "Sign out").click();
  await expect(viewer.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect((await viewer.request.get("/api/activity")).status()).toBe(401);
});
