import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { startCluster } from "./cluster";
import { emptyDatabase, emptyDatabaseDump } from "./empty-database";

export default async function setup() {
  // Worker threads and the command line run from dist, so tests need it current.
  execFileSync(process.execPath, ["scripts/bundle.js"], { stdio: "inherit" });

  await makeEmptyDatabase();

  if (process.env.GLD_TEST_POSTGRES !== "temporary") return;
  const cluster = await startCluster();
  process.env.GLD_TEST_POSTGRES = cluster.url;
  return cluster.close;
}

async function makeEmptyDatabase() {
  if ([emptyDatabase, emptyDatabaseDump].every(existsSync)) return;
  const unfinished = `${emptyDatabase}.${process.pid}`;
  mkdirSync(dirname(emptyDatabase), { recursive: true });
  const database = await PGlite.create({ dataDir: unfinished });
  writeFileSync(`${unfinished}.tar`, Buffer.from(await (await database.dumpDataDir("none")).arrayBuffer()));
  await database.close();
  rmSync(emptyDatabase, { recursive: true, force: true });
  renameSync(unfinished, emptyDatabase);
  renameSync(`${unfinished}.tar`, emptyDatabaseDump);
}
