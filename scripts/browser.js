import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { playwright, run } from "./run.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const ELSEWHERE = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];

/** A Chromium that is already on this machine, if there is one. GLD_BROWSER names another. */
export function findBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));
  return process.env.GLD_BROWSER || [...onPath, ...ELSEWHERE].find(existsSync);
}

export function installBrowserIfNone() {
  if (findBrowser()) return;
  console.error("Installing a browser for the tests…");
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release")) {
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"], {
      env: { DEBIAN_FRONTEND: "noninteractive" },
    });
  } else {
    playwright(["install", ...(process.getuid?.() === 0 ? ["--with-deps"] : []), "chromium"]);
  }
}
