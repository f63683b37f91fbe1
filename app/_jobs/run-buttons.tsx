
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

export const RunNow = ({ label = "Run now" }: { label?: string }): ReactNode => (
  <CommandButton primary label={label} command="runDailyJob" input={{}} done="The daily job has started." />
);
