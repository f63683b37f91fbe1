import type { Host } from "@/jobs/runner/host";
import { formatBytes, formatNumber } from "@/lib/base/format";
import { jobRequest, jobTitle } from "@/lib/core/runs/queue";
import { runSteps } from "@/lib/core/runs/runs";
import type { Run } from "@/lib/generated/prisma/client";
import { showProgress, tell } from "./terminal";

/** Less than this is only the time that a worker takes to notice a run. */
const LONG_WAIT_MS = 2_000;

const titleOf = (run: Run): string => jobTitle(jobRequest.parse(run));

/** Shows where the oldest running one has got to, or else why none is running. */
export function showRuns(active: Run[]): void {
  const run = active.find(({ status }) => status === "RUNNING") ?? active[0];
  if (!run) return;
  if (run.status === "RUNNING") return showStep(run);
  if (run.outcome) showProgress(`${titleOf(run)}: Waiting to try again`, `after "${run.outcome}"`);
  else if (Date.now() - run.notBefore.getTime() > LONG_WAIT_MS) showProgress(`${titleOf(run)}: Waiting for its turn`);
}

function showStep(run: Run): void {
  const step = runSteps.parse(run.steps).at(-1);
  if (!step) return showProgress(titleOf(run));
  const format = step.unit === "bytes" ? formatBytes : formatNumber;
  showProgress(`${titleOf(run)}: ${step.name}`, step.total > 0 ? `${format(step.done)} of ${format(step.total)}` : "");
}

export async function tellFailure({ db }: Host, run: Run): Promise<void> {
  if (run.status === "FAILED") return tell(`${titleOf(run)} failed. ${run.outcome}`);
  const errors = await db.runEvent.findMany({
    where: { runId: run.id, level: "error", subject: { not: null } },
    orderBy: { id: "asc" },
  });
  for (const { subject, message } of errors) tell(`Failed: ${subject}: ${message}`);
  if (errors.length === 0) tell(`${titleOf(run)}: ${run.outcome}`);
}
