import { fork, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { issueSignInLink } from "@/lib/auth/sign-in-links";
import { makeChange } from "@/lib/db/change";
import { SYNC } from "@/lib/db/queue";
import { isActive, requeueAbandoned } from "@/lib/db/runs";
import { refusal } from "@/lib/errors/curator-error";
import { toEnvironment } from "@/lib/settings/settings";
import { followRuns } from "../follow-runs";
import { openHost, type Host } from "../host";
import { packageRoot } from "../package-root";
import { originOf } from "./address";
import { settingsFor, showRuns, tellFailure, type Place } from "./session";
import { print, tell } from "./terminal";

/** A real library's first load takes longer than anyone should wait for a link. */
const FIRST_JOB_PATIENCE_MS = 60_000;
const MAX_RESTARTS_AN_HOUR = 5;

/** Runs the web server and the worker as children, beside the embedded database, until it is told to stop. */
export async function serve(place: Place, wantedPort: number): Promise<void> {
  if (!existsSync(join(packageRoot, ".next/BUILD_ID"))) {
    throw refusal("NOT_BUILT", "The pages have not been built.", 'Run "npm start", which builds them.');
  }
  const host = await openHost(settingsFor(place), tell);
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());
  const children = new Set<ChildProcess>();

  try {
    if (host.serverPort !== null) {
      const message = `GLD Curator is already serving ${host.settings.dataDir} at ${originOf(host.serverPort)}.`;
      throw refusal("ALREADY_SERVING", message, 'Run "gld-curator login NAME --role ROLE" for a link.');
    }
    const port = await freePort(wantedPort);
    const env = { ...process.env, ...toEnvironment(host.settings), ...(await webEnvironment(host, port)) };

    /** Resolves when the child is ready. If it dies it is started again, unless it keeps dying. */
    function keepRunning(name: "web" | "worker", deaths: number[] = []): Promise<unknown> {
      const child = fork(join(packageRoot, "dist", `${name}.js`), [String(port)], {
        env,
        stdio: ["ignore", 2, 2, "ipc"],
      });
      children.add(child);
      const restarted = once(child, "exit").then(async ([, signal]) => {
        children.delete(child);
        // Ctrl-C reaches the children as well, sometimes first.
        if (signal === "SIGINT") stopping.abort();
        const recent = [...deaths, Date.now()].filter((at) => Date.now() - at < 3_600_000);
        if (stopping.signal.aborted) return;
        if (recent.length > MAX_RESTARTS_AN_HOUR) {
          tell(`The ${name} process keeps stopping; its errors are above.`);
          process.exitCode = 1;
          return stopping.abort();
        }
        tell(`The ${name} process stopped, and is being started again.`);
        if (name === "worker") await requeueAbandoned(host.db, "all");
        if (!stopping.signal.aborted) await keepRunning(name, recent);
      });
      return Promise.race([once(child, "message"), restarted]);
    }

    await host.announceServer(port);
    await Promise.all([keepRunning("web"), keepRunning("worker")]);
    if (!stopping.signal.aborted) await runFirstJob(host, stopping.signal);
    if (!stopping.signal.aborted) {
      tell(
        `\nGLD Curator is running, with its data in ${host.settings.dataDir}. Ctrl-C stops it.\nSign in with this link, which works once:\n`,
      );
      print(await issueSignInLink(host.db, { name: "admin", role: "admin" }, originOf(port)));
    }
    await stopped;
  } finally {
    stopping.abort();
    // Jobs converge, so there is nothing to wait for: the next start carries on with them.
    await Promise.all([...children].map((child) => (child.kill("SIGKILL") ? once(child, "exit") : null)));
    await host.close();
  }
}

async function runFirstJob(host: Host, stopping: AbortSignal): Promise<void> {
  const { runIds } = await makeChange(host.db, { name: "Start-up" }, async (change) => change.request(SYNC));
  const until = Date.now() + FIRST_JOB_PATIENCE_MS;
  const runs = await followRuns(host.db, runIds, {
    onPoll: showRuns,
    giveUp: () => stopping.aborted || Date.now() > until,
  });
  for (const run of runs.filter(({ job }) => job === "sync")) {
    if (isActive(run)) tell("The daily job is still running; follow it on the Jobs page.");
    else if (run.status !== "SUCCEEDED") await tellFailure(host, run);
    if (run.status === "SUCCEEDED" || run.status === "PARTIAL") tell(`Daily job: ${run.outcome}`);
  }
}

async function freePort(port: number): Promise<number> {
  const probe = createServer().listen(port, "127.0.0.1");
  await once(probe, "listening").catch(() => {
    throw refusal("PORT_TAKEN", `Port ${port} is in use, or not allowed.`, "Choose another with --port N.");
  });
  const taken = (probe.address() as AddressInfo).port;
  await once(probe.close(), "close");
  return taken;
}

async function webEnvironment(
  { settings }: Host,
  port: number,
): Promise<Record<string, string> & { NODE_ENV: "production" }> {
  const secretFile = join(settings.dataDir, "session-secret");
  if (!existsSync(secretFile))
    await writeFile(secretFile, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
  return {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXTAUTH_URL: originOf(port),
    NEXTAUTH_SECRET: await readFile(secretFile, "utf8"),
  };
}
