import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { button, confirm, expect, KENYA, open, test, THA_V2 } from "./fixtures";

const root = resolve(import.meta.dirname, "../..");
const OPEN_TO_ALL = ["/sign-in", "/api/health", "/api/auth/[...nextauth]"];

/** Every page and route that the app has, so that a new one is tested without anyone adding it here. */
const paths = readdirSync(resolve(root, "app"), { recursive: true })
  .filter((file) => /(^|[\\/])(page\.tsx|route\.ts)$/.test(file))
  .map(
    (file) =>
      `/${file
        .replaceAll("\\", "/")
        .replace(/\(\w+\)\//, "")
        .replace(/\/?(page\.tsx|route\.ts)$/, "")}`,
  )
  .filter((path) => !OPEN_TO_ALL.includes(path))
  .map((path) =>
    path
      .replace("[version]", THA_V2)
      .replace("[list]", "surveys")
      .replace(/\[\w+\]/, "1"),
  );

test("strangers, spent links and lower roles get nowhere", async ({ app }) => {
  const stranger = await app.stranger();
  const analyst = await app.signIn("Ana", "analyst");

  await test.step("no page or route answers a stranger", async () => {
    expect(paths.length).toBeGreaterThan(12);
    for (const path of paths) {
      const response = await stranger.request.get(path, { maxRedirects: 0 });
      expect([307, 401], path).toContain(response.status());
      // The router's own requests can skip the layout, so each page must check for itself.
      const partial = await stranger.request.get(path, { headers: { RSC: "1" } });
      expect((await response.text()) + (await partial.text()), path).not.toMatch(/EGY_2019|Daily job|Unpaid family/);
    }
  });

  await test.step("nor does any server action", async () => {
    const actions = Object.keys(
      JSON.parse(readFileSync(resolve(root, ".next/server/server-reference-manifest.json"), "utf8")).node,
    );
    expect(actions.length).toBeGreaterThan(3);
    for (const id of actions) {
      const response = await stranger.request.post("/inbox", {
        headers: { "Next-Action": id, Origin: app.origin },
        data: '["runDailyJob",{}]',
      });
      expect(await response.text()).toContain("no longer signed in");
    }
  });

  await test.step("a link works once", async () => {
    await (await app.stranger()).goto(app.link).then((response) => response.frame().waitForURL(/inbox/));
    await stranger.goto(app.link);
    await expect(stranger.getByText("already been used")).toBeVisible();
  });

  await test.step("a viewer is told which role is needed, and an analyst's request is refused in a viewer's name", async () => {
    const viewer = await app.signIn("Vera", "viewer");
    await viewer.goto(`/surveys/${KENYA}`);
    await expect(viewer.getByText("You need the analyst role")).toBeVisible();
    await expect(button(viewer, "Decide")).toHaveCount(0);

    await analyst.goto(`/surveys/${THA_V2}`);
    await open(analyst, "Approve");
    const sent = analyst.waitForRequest((request) => request.postData()?.includes('"reason":"Seen"'));
    await confirm(analyst, "Approve as Official Use", "Seen");
    const request = await sent;
    const replay = await viewer.request.post(request.url(), {
      headers: { "Next-Action": request.headers()["next-action"], Origin: app.origin },
      data: request.postData(),
    });
    expect(await replay.text()).toContain("This needs the analyst role");
  });

  await test.step("an analyst cannot sign off, and can sign out", async () => {
    await open(analyst, "Prepare draft");
    await expect(analyst.getByText("You need the approver role to sign off.")).toBeVisible();
    await button(analyst, "Sign out").click();
    await expect(analyst.getByRole("heading", { name: "Sign in" })).toBeVisible();
    expect((await analyst.request.get("/api/activity")).status()).toBe(401);
  });
});
