import { fork, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { originOf } from "@/jobs/runner/address";
import { followRuns } from "@/jobs/runner/follow-runs";
import { openHost, type Host } from "@/jobs/runner/host";
import { explain, refusal } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import { makePlainChange } from "@/lib/core/db/change";
import { SYNC } from "@/lib/core/runs/queue";
import { isActive } from "@/lib/core/runs/runs";
import { stagingDirIn } from "@/lib/core/settings/data-folder";
import { sampleLibraryIn, toEnvironment } from "@/lib/core/settings/settings";
import { LOOPBACK, readServingSettings } from "@/lib/core/settings/sign-in";
import { issueSignInLink } from "@/lib/features/auth/sign-in-links";
import { adoptSignInMode } from "@/lib/features/auth/sign-in-mode";
import type { Run } from "@/lib/generated/prisma/client";
import { isDamagedOnPurpose } from "@/lib/sample/sample-versions";
import { settingsFor, type Place } from "./session";
import { showRuns, tellFailure } from "./show-runs";
import { print, showProgress, tell } from "./terminal";

/** A real library's first load takes longer than anyone should wait for a link. */
const FIRST_JOB_PATIENCE_MS = 60_000;
const DATABASE_POLL_MS = 1_000;
const MAX_RESTARTS_AN_HOUR = 5;

/** Runs the web server and the worker as children, beside the embedded database, until it is told to stop. */
export async function serve(place: Place, wantedPort: number, logToFile: boolean): Promise<void> {
  if (!existsSync(join(packageRoot, ".next/BUILD_ID"))) {
    throw refusal("NOT_BUILT", "The pages have not been built.", 'Run "npm start", which builds them.');
  }
  const { sessionSecret, leaveEntra } = readServingSettings(process.env);
  const host = await openHost(settingsFor(place), tell);
  const { dataDir, entra } = host.settings;
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());
  const children = new Set<ChildProcess>();

  try {
    if (host.isAttached) {
      const message = `GLD Curator is already serving ${dataDir} ${host.serverPort === null ? "as a worker" : `on port ${host.serverPort}`}.`;
      throw refusal("ALREADY_SERVING", message, "Use that server, or stop it first.");
    }
    const listen = entra?.listen ?? LOOPBACK;
    const port = await freePort(wantedPort, listen);
    await adoptSignInMode(host.db, entra, leaveEntra);
    const logFile = logToFile ? join(dataDir, "serve.log") : null;
    const logTo = logFile ? openSync(logFile, "a", 0o600) : process.stderr.fd;
    const env = {
      ...process.env,
      ...toEnvironment(host.settings),
      NODE_ENV: "production" as const,
      NEXT_TELEMETRY_DISABLED: "1",
      NEXTAUTH_URL: entra?.publicUrl ?? originOf(port),
      NEXTAUTH_SECRET: sessionSecret ?? (await storedSecret(dataDir)),
    };

    /** Resolves when the child is ready. If it dies it is started again, unless it keeps dying. */
    function keepRunning(name: "web" | "worker", deaths: number[] = []): Promise<unknown> {
      const child = fork(join(packageRoot, "dist", `${name}.js`), [String(port)], {
        env,
        stdio: ["ignore", logTo, logTo, "ipc", host.lockFile],
      });
      children.add(child);
      const restarted = once(child, "exit").then(async ([, signal]) => {
        children.delete(child);
        // Ctrl-C reaches the children as well, sometimes first.
        if (signal === "SIGINT") stopping.abort();
        const runs = name === "worker" ? await retireWorker(host, stopping.signal) : 0;
        if (stopping.signal.aborted) return;
        // A death in the middle of a run counts against that run, which is given up if it goes on.
        const recent = [...deaths, ...(runs > 0 ? [] : [Date.now()])].filter((at) => Date.now() - at < 3_600_000);
        if (recent.length > MAX_RESTARTS_AN_HOUR) {
          tell(`The ${name} process keeps stopping. Its errors are ${logFile ? `in ${logFile}` : "above"}.`);
          process.exitCode = 1;
          return stopping.abort();
        }
        tell(`The ${name} process stopped, and is being started again.`);
        await keepRunning(name, recent);
      });
      return Promise.race([once(child, "message"), restarted]);
    }

    await host.announceServer(port);
    showProgress("Starting the pages and the worker");
    await Promise.all([keepRunning("web"), keepRunning("worker")]);
    if (!stopping.signal.aborted) await runFirstJob(host, stopping.signal);
    if (!stopping.signal.aborted) {
      tell(`\nGLD Curator is running on ${listen}, port ${port}, with its data in ${dataDir}. Ctrl-C stops it.`);
      if (logFile) tell(`Its log is ${logFile}.`);
      tell(entra ? "People sign in with Entra ID at:\n" : "Sign in with this link, which works once:\n");
      print(entra?.publicUrl ?? (await issueSignInLink(host.db, { name: "admin", role: "admin" }, originOf(port))));
    }
    await stopped;
  } finally {
    stopping.abort();
    // Jobs converge, so there is nothing to wait for: the next start carries on with them.
    await Promise.all([...children].map((child) => (child.kill("SIGKILL") ? once(child, "exit") : null)));
    await host.close();
  }
}

/** Waits for the database if that is away, since no worker could start without it. */
async function retireWorker(host: Host, stopping: AbortSignal): Promise<number> {
  for (let tries = 0; !stopping.aborted; tries++) {
    try {
      return await host.retireWorker();
    } catch (error) {
      if (tries === 0) tell(`The worker process stopped, and will be started once this is repaired: ${explain(error)}`);
      await sleep(DATABASE_POLL_MS);
    }
  }
  return 0;
}

async function runFirstJob(host: Host, stopping: AbortSignal): Promise<void> {
  const { runIds } = await makePlainChange(host.db, { name: "Start-up" }, async (change) => change.request(SYNC));
  const until = Date.now() + FIRST_JOB_PATIENCE_MS;
  const runs = await followRuns(host.db, runIds, {
    onPoll: showRuns,
    giveUp: () => stopping.aborted || Date.now() > until,
  });
  for (const run of runs.filter(({ job }) => job === "sync")) {
    if (isActive(run)) tell("The daily job is still running; follow it on the Jobs page.");
    else if (await failedOnlyOnPurpose(host, run))
      tell("The sample library is loaded. One of its files is damaged on purpose, to show how the inbox reports that.");
    else {
      if (run.status !== "SUCCEEDED") await tellFailure(host, run);
      if (run.status !== "FAILED") tell(`Daily job: ${run.outcome}`);
    }
  }
}

async function failedOnlyOnPurpose({ db, settings }: Host, run: Run): Promise<boolean> {
  if (run.status !== "PARTIAL" || settings.library !== sampleLibraryIn(settings.dataDir)) return false;
  const errors = await db.runEvent.findMany({ where: { runId: run.id, level: "error" } });
  return errors.length > 0 && errors.every(({ subject }) => isDamagedOnPurpose(subject));
}

async function freePort(port: number, address: string): Promise<number> {
  const probe = createServer().listen(port, address);
  await once(probe, "listening").catch(() => {
    throw refusal(
      "PORT_TAKEN",
      `Port ${port} of ${address} is in use, or not allowed.`,
      "Choose another with --port N.",
    );
  });
  const taken = (probe.address() as AddressInfo).port;
  await once(probe.close(), "close");
  return taken;
}

/** Kept in the data folder, so that a restart signs nobody out. */
async function storedSecret(dataDir: string): Promise<string> {
  const file = join(dataDir, "session-secret");
  if (!existsSync(file)) {
    const unfinished = join(stagingDirIn(dataDir), "session-secret");
    await writeFile(unfinished, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
    await rename(unfinished, file);
  }
  return readFile(file, "utf8");
}
