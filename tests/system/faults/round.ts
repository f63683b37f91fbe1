import { closeSync, existsSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { expect } from "vitest";
import { until } from "./site";
import { BYSTANDER, PHASES } from "./story";

export type Kill = { victim: "worker" | "launcher" | "postgres" | "all"; moment: number; delayMs: number };

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const isStopped = (pid) => /^State:\tT/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));

/** Returns the bystander again and again, with a new reason each time, and keeps account of what was acknowledged. */
async function aReviewer(site, round) {
  const { id: versionId, currentId: revisionId } = await site.db.version.findUnique({ where: { name: BYSTANDER } });
  const decide = (reason) => site.decide(["returnVersion", { versionId, revisionId, reason }]);
  const [acknowledged, unanswered] = [[], []];
  return {
    acknowledged,
    async decideUntil(isOver) {
      while (!isOver()) {
        const reason = `Round ${round}, decision ${acknowledged.length + unanswered.length}`;
        const began = Date.now();
        await decide(reason).then(
          () => acknowledged.push(reason),
          () => unanswered.push(reason),
        );
        // Half of the time is left to the jobs, with which decisions take turns.
        await sleep(Date.now() - began);
      }
    },
    async expectNoneLost() {
      const where = { type: "version.returned", reason: { startsWith: `Round ${round},` } };
      const recorded = (await site.db.auditEvent.findMany({ where, orderBy: { id: "asc" } })).map((one) => one.reason);
      // One that got no answer may stand or not, but only whole.
      expect(recorded.filter((reason) => !unanswered.includes(reason))).toEqual(acknowledged);
      const { returnedReason } = await site.db.version.findUnique({ where: { id: versionId } });
      if (recorded.length > 0) expect(returnedReason).toBe(recorded.at(-1));
      await decide("The last word");
    },
  };
}

/** Starts whatever an operator or a service manager would, and no later than they could. */
async function restart(site, victim, worker) {
  const { server, cluster } = site;
  const health = async () => (await fetch(`${server.origin}/api/health`)).status;
  if (victim === "worker") return until(() => !isAlive(worker));
  if (cluster && victim !== "launcher") {
    await until(() => !cluster.isUp());
    if (victim === "postgres") expect(await health()).toBe(503);
    await cluster.start();
    if (victim === "postgres") return until(async () => (await health()) === 200);
  }
  await until(() => server.child.signalCode);
  if (victim === "launcher") {
    await until(() => isStopped(worker));
    const lock = openSync(join(site.dataDir, "lock"), "a+");
    const isFree = tryLock(lock);
    closeSync(lock);
    process.kill(worker, "SIGCONT");
    expect(isFree, "the folder is free although its worker can still write").toBe(false);
  }
  await site.serve();
  // Its children have its pipes too.
  expect(server.child.stderr.closed, "the dead launcher's children are gone").toBe(true);
}

/** Plays an act to its end, through the kill if there is one. Says how many moments it saw, and where the kill fell. */
export async function playRound(site, round: number, act, kill?: Kill) {
  const file = (name) => join(site.fuseDir, name);
  const postmaster = ["postgres", "all"].includes(kill?.victim) ? site.cluster?.pid() : null;
  const reviewer = await aReviewer(site, round);
  const decisions = await act.begin(site);
  writeFileSync(file("draft"), JSON.stringify({ round, runs: PHASES[act.phase], moment: null, postmaster, ...kill }));
  renameSync(file("draft"), file("order"));
  await site.decide(...decisions);
  let landing = null;
  if (kill) {
    const isBlown = () => existsSync(file("blown"));
    const deciding = reviewer.decideUntil(isBlown);
    await until(async () => {
      if (!isBlown() && (await site.isIdle().catch(() => false))) writeFileSync(file("overdue"), "");
      return isBlown();
    });
    landing = JSON.parse(readFileSync(file("blown"), "utf8"));
    await restart(site, kill.victim, landing.worker);
    await deciding;
  }
  await site.untilIdle();
  await reviewer.expectNoneLost();

  const moments = Number(readFileSync(file("moments"), "utf8"));
  for (const name of ["order", "overdue", "blown"]) rmSync(file(name), { force: true });
  return { moments, ...landing, decisions: reviewer.acknowledged.length };
}
