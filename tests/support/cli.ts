import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { emptyDatabase } from "./empty-database";

const CLI = resolve(import.meta.dirname, "../../dist/cli.js");
/** Optimizing all of PGlite costs a server more than it wins back in the time of a test. */
const SHORT_LIVED = "--wasm-tiering-budget=200000000";
const SETTING = /^(GLD|DATABASE|AZURE|DATABRICKS|NADA|NEXTAUTH)_|^(HTTPS?|NO)_PROXY$/i;

/** Starts the built command line, or an installed `cli`, with none of the settings of whoever runs the tests. */
export function startCli(args: string[], env = {}, { cli = CLI, ...options } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !SETTING.test(name));
  const child = spawn(process.execPath, [SHORT_LIVED, cli, ...args], {
    env: { ...Object.fromEntries(inherited), ...env },
    ...options,
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"])
    child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}

export const runCli = (args: string[], env = {}) => startCli(args, env).ended;

/** A data folder as a first command would leave it, without the seconds that making a database takes. */
export function quickDataFolder(dir: string, library: string | null) {
  mkdirSync(dir);
  writeFileSync(join(dir, "curator.json"), JSON.stringify({ id: dir, library, database: "embedded" }));
  cpSync(emptyDatabase, join(dir, "database"), { recursive: true });
  return dir;
}

/** `serve` on a free port, in a process group of its own. Resolves once it has printed its link, or its public address. */
export async function startServer(dataDir: string, env = {}, options = {}) {
  const server = startCli(["serve", "--data", dataDir, "--port", "0"], env, { ...options, detached: true });
  const failed = server.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  await Promise.race([once(server.child.stdout, "data"), failed]);
  const link = server.output.stdout.trim();
  const { port, databaseUrl } = JSON.parse(readFileSync(join(dataDir, "server.json"), "utf8"));
  return {
    ...server,
    link,
    origin: new URL(link).origin,
    port,
    databaseUrl,
    stop: () => (server.child.kill(), server.ended),
  };
}
