#!/usr/bin/env node
// The package's command. It is not itself built, so that a package that lacks its build can say so.
import "./check-node.js";
import { existsSync } from "node:fs";

const cli = new URL("../dist/cli.js", import.meta.url);
if (existsSync(cli)) await import(cli);
else {
  console.error("This copy of GLD Curator has not been built.");
  console.error('Install or pack it again without --ignore-scripts. In a clone, run "npm run build".');
  process.exitCode = 1;
}
