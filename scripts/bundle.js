import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");
const entryPoints = {
  cli: "jobs/cli/main.ts",
  worker: "jobs/worker-process.ts",
  web: "jobs/web-process.ts",
  "lake-thread": "lib/lake/thread.ts",
  "profile-thread": "lib/profile/thread.ts",
};

await build({
  absWorkingDir: root,
  entryPoints: Object.fromEntries(Object.entries(entryPoints).filter(([, file]) => existsSync(join(root, file)))),
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  packages: "external",
  splitting: true,
  chunkNames: "[name]-[hash]",
  logLevel: "warning",
});
