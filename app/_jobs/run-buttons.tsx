import type { ReactNode } from "react";
import { CommandButton } from "@/app/_ui/command-button";
import type { RunRow } from "@/lib/views/runs";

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
