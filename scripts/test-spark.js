// Runs the tests that need Spark, and installs it if need be. Arguments choose among them:
// they go to Playwright if the first is a .spec.ts, and else to Vitest.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { node, playwright, root, vitest } from "./run.js";
import { hasSpark, installSpark, startSpark } from "./spark.js";

const files = readdirSync(join(root, "tests"), { recursive: true })
  .map((path) => join("tests", path))
  .filter((path) => path.endsWith(".test.ts") && readFileSync(join(root, path), "utf8").includes("describeWithSpark("));
const chosen = process.argv.slice(2);

if (!hasSpark()) installSpark();
const { env, stop } = await startSpark();
function inBrowser(args) {
  node("scripts/build.js");
  playwright(["test", ...args], env);
}
if (chosen.length === 0) {
  vitest(files, env);
  inBrowser(["tests/system/browser/connected.spec.ts"]);
} else if (chosen[0].endsWith(".spec.ts")) inBrowser(chosen);
else vitest(chosen, env);
stop();
