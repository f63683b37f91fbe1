import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-button";
import type { RunRow } from "@/lib/core/runs/describe-runs";
import { describeRunActions } from "@/lib/features/operations/list-runs";

/** What can be done about a failed run. Where a retry would do nothing, it says what to do instead. */
export async function RetryRun({ run }: { run: RunRow }): Promise<ReactNode> {
  const { db, destination } = await visit();
  const actions = await describeRunActions(db, run, destination.id);
  if (!actions) return null;
  const input = { runId: run.id };
  return (
    <>
      {actions.whyNoRetry ? (
        <span className="max-w-prose text-muted">{actions.whyNoRetry}</span>
      ) : (
        <CommandButton
          primary
          label="Retry"
          command="retryRun"
          input={input}
          done="It runs again, and keeps what was finished."
        />
      )}
      {actions.canDismiss && (
        <CommandButton label="Dismiss" command="dismissRun" input={input} done="Dismissed. Nothing else was changed." />
      )}
    </>
  );
}

export const RunNow = ({ label = "Run now", small }: { label?: string; small?: boolean }): ReactNode => (
  <CommandButton
    primary
    small={small}
    label={label}
    command="runDailyJob"
    input={{}}
    done="The daily job has started."
  />
);
