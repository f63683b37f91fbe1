import type { ReactNode } from "react";
import { Link } from "@/app/_ui/link";
import { Callout } from "@/app/_ui/status";
import { formatBytes, formatNumber } from "@/lib/base/format";
import type { RunRow } from "@/lib/core/runs/describe-runs";

/** Where a running job has got to, or what a finished one did. */
export function RunProgress({ run }: { run: RunRow }): ReactNode {
  const step = run.steps.at(-1);
  if (run.status !== "RUNNING" || !step) return run.outcome;
  const format = step.unit === "bytes" ? formatBytes : formatNumber;
  return (
    <span className="inline-flex flex-wrap items-center gap-x-2">
      {step.name}
      {step.total > 0 && (
        <>
          <progress aria-label={step.name} value={step.done} max={step.total} className="h-2 w-32 accent-running" />
          <span className="text-muted tabular-nums">
            {format(step.done)} of {format(step.total)}
          </span>
        </>
      )}
    </span>
  );
}

/** A job that someone is waiting for: the steps behind it, and how far it is with this one. */
export function RunUnderWay({ run, children }: { run: RunRow; children?: ReactNode }): ReactNode {
  const isRunning = run.status === "RUNNING";
  return (
    <Callout tone="running">
      {children}
      <ol className="text-muted empty:hidden">
        {isRunning && run.steps.slice(0, -1).map(({ name }, index) => <li key={index}>✓ {name}</li>)}
      </ol>
      {isRunning && <RunProgress run={run} />}
      {run.status === "QUEUED" && run.outcome && <span>{run.outcome} It is being tried again.</span>}
      <Link href={`/jobs/${run.id}`} className="link">
        {isRunning ? `Run ${run.id}` : `Waiting for run ${run.id}`}
      </Link>
    </Callout>
  );
}
