import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { quickDataFolder, startCli } from "@/tests/support/cli";
import { scratch } from "@/tests/support/scratch";

test("a first start shows progress and the link, and keeps the JSON for its log", async () => {
  const dataDir = quickDataFolder(join(scratch(), "data"), null);
  const { child, ended } = startCli(["serve", "--log-to-file", "--data", dataDir, "--port", "0"]);
  onTestFinished(() => void child.kill());
  await Promise.race([once(child.stdout, "data"), ended]);
  child.kill();

  const { stdout, stderr } = await ended;
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/sign-in\S+\n$/);
  expect(stderr).toContain("damaged on purpose");
  expect(stderr).not.toMatch(/\{|fail/i);
  const lines = readFileSync(join(dataDir, "serve.log"), "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).msg)).toContain("The worker is ready");
});
