// The figures of docs/performance.md: npm run bench [engine] [export] [pages]
// Every figure is a ratio to something measured in the same run.
import { existsSync, mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { options, parts, peers, python } from "./setting.js";

const missing = [python, peers].filter((path) => !existsSync(path));
if (missing.length > 0) {
  console.error(`The benchmark needs ${missing.join(" and ")}. See docs/performance.md.`);
  process.exit(1);
}
mkdirSync(options.dir, { recursive: true });
await import("../scripts/build.js");

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
if (parts.length === 0 || parts.includes("engine")) await import("./engine.js");
if (parts.length === 0 || parts.includes("export")) await import("./export.js");
if (parts.length === 0 || parts.includes("pages")) await import("./pages.js");
