import "./build.js";
import { existsSync } from "node:fs";
import { findBrowser } from "./browser.js";
import { node, run } from "./run.js";

const playwright = "node_modules/@playwright/test/cli.js";

if (!findBrowser()) {
  console.error("Installing a browser for the tests…");
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release")) {
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"], {
      env: { DEBIAN_FRONTEND: "noninteractive" },
    });
  } else {
    node(playwright, ["install", ...(process.getuid?.() === 0 ? ["--with-deps"] : []), "chromium"]);
  }
}

node("node_modules/vitest/vitest.mjs", ["run"]);
node(playwright, ["test"]);
