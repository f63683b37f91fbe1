import { cpSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { startGitHubStandIn } from "../stand-ins/github";
import { runCli, startServer } from "../support/cli";
import { readTable } from "../support/delta";
import { libraryAt } from "../support/library";

export { expect };

export const THA_V1 = "THA_2021_LFS-Q2_V01_M_V01_A_GLD";
export const THA_V2 = "THA_2021_LFS-Q2_V01_M_V02_A_GLD";
export const KENYA = "KEN_2019_LFS_V01_M_V01_A_GLD";

export const test = base.extend({
  /** Stands in for GitHub, with folders for two of the sample's countries. */
  async github({}, provide) {
    const github = await startGitHubStandIn(["KEN", "KEN/KCHS", "THA", "THA/LFS"]);
    await provide(github);
    await github.close();
  },

  /** The production build, serving a fresh copy of the sample. */
  async app({ browser, viewport, github }, provide) {
    const sample = process.env.GLD_E2E_SAMPLE;
    const data = mkdtempSync(join(dirname(sample), "data-"));
    cpSync(sample, data, { recursive: true });
    const server = await startServer(data, { GLD_GITHUB_API: github.url });
    const contexts = [];
    const errors = [];

    async function cli(...args) {
      const { code, stdout, stderr } = await runCli([...args, "--data", data]);
      expect(code, stderr).toBe(0);
      return stdout.trim();
    }

    async function stranger() {
      const context = await browser.newContext({
        baseURL: server.origin,
        viewport,
        permissions: ["clipboard-read", "clipboard-write"],
      });
      contexts.push(context);
      context.on("weberror", (error) => errors.push(error.error().message));
      await context.route(
        (url) => url.origin !== server.origin,
        (route) => (errors.push(`A page called ${route.request().url()}`), route.abort()),
      );
      return context.newPage();
    }

    await provide({
      ...server,
      data,
      library: libraryAt(join(data, "sample-library")),
      cli,
      stranger,
      async signIn(name, role) {
        const page = await stranger();
        await page.goto(await cli("login", name, "--role", role));
        await expect(page.getByRole("heading", { name: "Inbox" })).toBeVisible();
        return page;
      },
      /** The versions in a stack, read from the lake itself. */
      async stacked(stack) {
        const rows = await readTable(join(data, "lake", `gld_harmonized_${stack}`));
        return [...new Set(rows.map((row) => row.gld_revision.split("@")[0]))].sort();
      },
    });

    for (const context of contexts) await context.close();
    await server.stop();
    expect(errors).toEqual([]);
  },
});

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });

/** Opens a dialog by its button. */
export async function open(page: Page, name) {
  await settled(page);
  await button(page, name).first().click();
  return page.getByRole("dialog");
}

/** Confirms the open dialog, with a reason if there is one, and waits for it to close. */
export async function confirm(page: Page, name, reason?) {
  const dialog = page.getByRole("dialog");
  if (reason) await dialog.getByRole("textbox").fill(reason);
  await button(dialog, name).click();
  await expect(dialog).toBeHidden();
}

/** Until its scripts have run, a page can be read but not used. */
export const settled = (page: Page) => page.locator("html[data-shortcuts]").waitFor();
