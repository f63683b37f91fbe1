import type { Logger } from "pino";
import { redact } from "@/lib/base/redact";
import type { Db } from "@/lib/core/db/client";
import { LEASE_MS, renewLease, type Claim, type RunStep } from "@/lib/core/runs/runs";
import type { Job } from "@/lib/features/job";
import type { Prisma } from "@/lib/generated/prisma/client";

const FLUSH_MS = 500;

export type Journal = Pick<Job, "step" | "log"> & { hasErrors(): boolean; close(): Promise<void> };

/** Writes a run's progress and events twice a second, however fast they come, and keeps its lease alive. */
export function openJournal(db: Db, claim: Claim, runLog: Logger): Journal {
  const runId = claim.run.id;
  const steps: RunStep[] = [];
  const events: Prisma.RunEventCreateManyInput[] = [];
  let hasErrors = false;
  let savedSteps = "[]";
  let renewedAt = Date.now();

  async function flush(): Promise<void> {
    const progress = JSON.stringify(steps);
    if (progress !== savedSteps) {
      await db.run.updateMany({ where: { id: runId, lease: { holder: claim.holder } }, data: { steps } });
      savedSteps = progress;
    }
    // A run that was taken over has its successor's journal.
    if (events.length > 0 && (await db.lease.count({ where: { runId, holder: claim.holder } })) > 0)
      await db.runEvent.createMany({ data: events.splice(0) });
    if (Date.now() - renewedAt > LEASE_MS / 4) {
      await renewLease(db, claim);
      renewedAt = Date.now();
    }
  }

  let flushing: Promise<void> | null = null;
  // The job itself meets any lasting trouble, a lost lease included, at its next write.
  const timer = setInterval(() => {
    flushing ??= flush()
      .catch(() => {})
      .finally(() => (flushing = null));
  }, FLUSH_MS);

  function endStep(): void {
    const last = steps.at(-1);
    if (last) last.finishedAt ??= Date.now();
  }

  return {
    step(name, total = 0, unit) {
      endStep();
      const step: RunStep = { name, startedAt: Date.now(), finishedAt: null, done: 0, total, unit };
      steps.push(step);
      return (done = step.done + 1, newTotal = step.total) => void Object.assign(step, { done, total: newTotal });
    },
    log(level, subject, message) {
      hasErrors ||= level === "error";
      events.push({ runId, at: new Date(), level, subject, message: level === "info" ? message : redact(message) });
      // A bad file is the library's fault, not the program's. One with no subject is logged with its cause.
      if (subject) runLog[level === "info" ? "info" : "warn"]({ about: subject }, message);
    },
    hasErrors: () => hasErrors,
    async close() {
      clearInterval(timer);
      endStep();
      await flushing;
      renewedAt = Date.now();
      await flush();
    },
  };
}
