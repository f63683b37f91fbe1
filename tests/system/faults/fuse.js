// Loaded into a real worker, where it counts the moments of a job and sends SIGKILL at the one that the test ordered.
// A moment is the instant before anything lasting: a change on disk, a commit, or a write to the catalog. A timer alone
// would hardly ever fall between two of those, and would fall elsewhere on a busier machine.
import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";

const CHANGES_ON_DISK = ["copyFile", "link", "mkdir", "mkdtemp", "rename", "rm", "rmdir", "writeFile"];

const file = (name) => join(process.env.FUSE_DIR, name);
const readOrder = () => fs.existsSync(file("order")) && JSON.parse(fs.readFileSync(file("order"), "utf8"));
const childrenOf = (pid) => fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];

const currentRun = new AsyncLocalStorage();
const running = new Set();
let seen = { round: null, moments: 0 };

function blow(where) {
  const order = readOrder();
  if (!order) return;
  fs.rmSync(file("order"));
  const isInside = [...running].some((run) => run.match(order.runs));
  fs.writeFileSync(file("report"), JSON.stringify({ isInside, where, worker: process.pid }));
  fs.renameSync(file("report"), file("blown"));

  // Each of PostgreSQL's processes is a group of its own.
  const postgres = order.postmaster ? [order.postmaster, ...childrenOf(order.postmaster)] : [];
  const ours = { worker: [process.pid], launcher: [process.ppid], all: [-process.ppid], postgres: [] }[order.victim];
  for (const pid of [...postgres, ...ours]) {
    try {
      process.kill(Number(pid), "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
  // Like a worker that is too busy to notice, until the test lets it go on.
  if (order.victim === "launcher") process.kill(process.pid, "SIGSTOP");
}

function reach(moment) {
  const order = readOrder();
  const run = currentRun.getStore();
  if (!order || !run?.match(order.runs)) return;
  if (seen.round !== order.round) seen = { round: order.round, moments: 0 };
  fs.writeFileSync(file("moments"), String(++seen.moments));
  if (order.moment === null || seen.moments < order.moment) return;

  const where = `"${run}", ${moment}`;
  if (seen.moments > order.moment || order.delayMs === 0) return blow(`before ${where}`);
  // This lets it fall in the middle of a write, or of a thread's work.
  setTimeout(blow, order.delayMs, `${order.delayMs} ms into ${where}`);
}

function watch(object, method, describe) {
  const original = object[method];
  object[method] = function (...args) {
    const moment = describe(...args);
    if (moment) reach(moment);
    return original.apply(this, args);
  };
}

if (isMainThread && process.argv[1].endsWith("worker.js")) {
  subscribe("tracing:pino_asJson:start", ({ instance, arguments: [, message] }) => {
    const { job, subject } = instance.bindings();
    if (message === "The run ended") running.delete(`${job} ${subject}`);
    if (message !== "The run started") return;
    running.add(`${job} ${subject}`);
    currentRun.enterWith(`${job} ${subject}`);
  });

  for (const method of CHANGES_ON_DISK) watch(fs.promises, method, (path) => `${method} ${path}`);
  syncBuiltinESMExports();
  const { Client } = createRequire(import.meta.url)("pg");
  watch(Client.prototype, "query", (query) => query.text === "COMMIT" && "COMMIT");
  watch(globalThis, "fetch", (url, { method = "GET" } = {}) => method !== "GET" && `${method} ${url}`);

  // For a job that turned out to have fewer moments than in the undisturbed run.
  setInterval(() => fs.existsSync(file("overdue")) && blow("after the jobs"), 50).unref();
}

// A server is in a process group of its own, which Ctrl-C on the tests does not reach.
if (process.argv.includes("serve"))
  process.stdin
    .on("end", () => process.kill(process.pid, "SIGTERM"))
    .resume()
    .unref();
