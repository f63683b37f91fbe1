// A running `gld-curator serve`, watched from outside: through /proc, its database and its folders.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { signIn } from "./person.js";
import { cliPath } from "./setting.js";

const TICKS_A_SECOND = 100;

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** User and system time, with all threads. */
function cpuOf(pid) {
  const [user, system] = proc(pid, "stat").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}

/** Starts on a new data folder, and so with the first sync under way. With no library, it has the sample. */
export async function serve(data, library) {
  const place = [cliPath, "--data", data, ...(library ? ["--library", library] : [])];
  const cli = async (...args) => (await promisify(execFile)(process.execPath, [...place, ...args])).stdout.trim();
  // Creating the database is no part of any figure.
  await cli("versions");

  const launcher = spawn(process.execPath, [...place, "serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(launcher, "close");
  const [link] = await Promise.race([once(launcher.stdout, "data"), closed]);
  if (launcher.exitCode !== null) throw new Error(`The server of ${data} did not start.`);
  // These ids are read once, so a process that dies and is restarted fails the benchmark.
  const children = proc(launcher.pid, `task/${launcher.pid}/children`).trim().split(" ");
  const [web, worker] = ["web", "worker"].map((name) =>
    children.find((pid) => proc(pid, "cmdline").includes(`/dist/${name}.js`)),
  );
  const database = new pg.Client(JSON.parse(readFileSync(join(data, "server.json"), "utf8")).databaseUrl);
  await database.connect();
  const query = async (sql) => (await database.query(sql)).rows;

  return {
    library,
    query,
    admin: await signIn(String(link).trim()),
    signIn: async (name) => signIn(await cli("login", name, "--role", "admin")),
    /** Of the three processes together. The launcher's is the embedded database's. */
    cpu: () => cpuOf(launcher.pid) + cpuOf(web) + cpuOf(worker),
    workerMegabytes: () => Number(/VmRSS:\s*(\d+)/.exec(proc(worker, "status"))[1]) / 1000,

    /** Waits for the jobs, which must all succeed. */
    async idle() {
      while ((await query(`SELECT FROM "Run" WHERE status IN ('QUEUED', 'RUNNING') LIMIT 1`)).length > 0)
        await sleep(500);
      // The sample has a broken file on purpose.
      const faulty = library ? "status <> 'SUCCEEDED'" : "status = 'FAILED'";
      const [failed] = await query(`SELECT job, outcome FROM "Run" WHERE ${faulty} OR attempt > 1`);
      if (failed) throw new Error(`A ${failed.job} job of ${data} failed or was retried: ${failed.outcome}`);
    },

    /** The commits of every Delta table, and the changes that the audit trail holds. */
    async commits() {
      const lake = join(data, "lake");
      const tables = readdirSync(lake).filter((name) => name !== "_exports");
      const [{ events }] = await query(
        `SELECT count(*)::int AS events FROM "AuditEvent" WHERE type NOT IN ('job.requested', 'job.failed')`,
      );
      return tables.flatMap((table) => readdirSync(join(lake, table, "_delta_log"))).length + events;
    },

    async stop() {
      await database.end();
      launcher.kill();
      await closed;
    },
  };
}
