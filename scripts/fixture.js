// Adds a stored-data fixture, made by today's code. Those that exist are never made again.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { node, root } from "./run.js";

const [name] = process.argv.slice(2);
if (!/^[\w.-]+$/.test(name ?? "")) {
  console.error("Name the fixture after the release that it stands for: npm run fixture 0.2.0");
  process.exit(2);
}

node("scripts/bundle.js");
// Beside the bundle, from where the package's own files are found.
const outfile = join(root, "dist/make-fixture.js");
const entryPoints = [join(root, "tests/stored/make-fixture.ts")];
await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", packages: "external" });
node(outfile, [`tests/stored/fixtures/${name}.zip.br`], { quiet: true });
rmSync(outfile);
