import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/browser.js";

export default defineConfig({
  projects: [
    { name: "main", testDir: "tests/browser" },
    { name: "system", testDir: "tests/system/browser" },
  ],
  testMatch: "*.spec.ts",
  globalSetup: "./tests/browser/global-setup.ts",
  // Each file starts a whole installation of its own, and spends much of its time waiting for it.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 480_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 800 },
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findBrowser(),
      args: [
        // The name behind the tests' own TLS proxy leads to this machine, and no other name leads anywhere.
        "--host-resolver-rules=MAP curator.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2",
        // With no graphics card, Chromium would emulate one.
        "--disable-gpu",
      ],
    },
  },
});
