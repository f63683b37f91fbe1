import type { ReactNode } from "react";
import { CommandButton } from "@/app/_ui/command-form";
import { formatNumber } from "@/lib/text/format";
import type { RunRow } from "@/lib/views/runs";

/** Where a running job has got to, or what a finished one did. */
export function RunProgress({ run }: { run: RunRow }): ReactNode {
  const step = run.steps.at(-1);
  if (run.status !== "RUNNING" || !step) return run.outcome;
  return (
    <span className="inline-flex flex-wrap items-center gap-x-2">
      {step.name}
      {step.total > 0 && (
        <>
          <progress aria-label={step.name} value={step.done} max={step.total} className="h-2 w-32 accent-running" />
          <span className="text-muted tabular-nums">
            {formatNumber(step.done)} of {formatNumber(step.total)}
          </span>
        </>
      )}
    </span>
  );
}

export const RetryRun = ({ run }: { run: RunRow }): ReactNode =>
  (run.status === "FAILED" || run.status === "PARTIAL") && (
    <CommandButton
      primary
      label="Retry failed"
      command="retryRun"
      input={{ runId: run.id }}
      done="It runs again, and keeps what was finished."
    />
  );

export const RunNow = ({ label = "Run now" }: { label?: string }): ReactNode => (
  <CommandButton primary label={label} command="runDailyJob" input={{}} done="The daily job has started." />
);
