import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { emptyDatabase } from "./empty-database";

export default async function setup() {
  // Worker threads and the command line run from dist, so tests need it current.
  execFileSync(process.execPath, ["scripts/bundle.js"], { stdio: "inherit" });

  if (existsSync(emptyDatabase)) return;
  const unfinished = `${emptyDatabase}.${process.pid}`;
  mkdirSync(dirname(emptyDatabase), { recursive: true });
  await (await PGlite.create({ dataDir: unfinished })).close();
  renameSync(unfinished, emptyDatabase);
}
