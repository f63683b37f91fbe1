import type { ReactNode } from "react";
import { RunNow } from "@/app/_jobs/run-buttons";
import { RunProgress } from "@/app/_jobs/run-progress";
import { CommandButton } from "@/app/_ui/command-button";
import { Dialog } from "@/app/_ui/dialog";
import { IfRole } from "@/app/_ui/if-role";
import { Link } from "@/app/_ui/link";
import { runLooks } from "@/app/_ui/looks";
import { PlainTable } from "@/app/_ui/plain-table";
import { StatusOf } from "@/app/_ui/status";
import { formatTime } from "@/lib/base/format";
import type { Actor } from "@/lib/core/roles";
import type { ScheduleName } from "@/lib/core/runs/schedule";
import type { ScheduledJob } from "@/lib/features/operations/list-runs";
import { ScheduleForm } from "./schedule-form";

const DOES: Record<ScheduleName, string> = {
  "daily-job": "Reads the library, ingests what is new, updates both stacks, and checks the catalog.",
  "monthly-surveys": "Drafts approved versions, and publishes the drafts that were signed off for the monthly run.",
  "monthly-releases":
    "Drafts each stack that has changed, and publishes the releases that were signed off for the monthly run.",
};

export const Schedules = ({ scheduled, actor }: { scheduled: ScheduledJob[]; actor: Actor }): ReactNode => (
  <PlainTable
    label="Schedules"
    columns={[{ title: "Schedule", className: "w-1/3" }, "Last result", "Next run", { title: "Actions", number: true }]}
    rows={scheduled.map(({ name, title, last, next, ...saved }) => [
      <span key="job" className="flex flex-col py-1">
        <span className="font-semibold">{title}</span>
        <span className="text-muted">{DOES[name]}</span>
      </span>,
      last ? (
        <span key="last" className="flex flex-wrap gap-x-3">
          <Link href={`/jobs/${last.id}`}>
            <StatusOf look={runLooks[last.status]} />
          </Link>
          <RunProgress run={last} />
        </span>
      ) : (
        "It has not run."
      ),
      <span key="next" className="whitespace-nowrap tabular-nums">
        {next ? formatTime(next) : "Paused"}
      </span>,
      <span key="actions" className="flex justify-end gap-2">
        <IfRole actor={actor} role="analyst">
          {name === "daily-job" ? (
            <RunNow small />
          ) : (
            <CommandButton
              small
              label="Run now"
              command="runMonthlyJob"
              input={{ subject: name === "monthly-surveys" ? "surveys" : "releases" }}
              done={`The ${title.toLowerCase()} has started.`}
            />
          )}
        </IfRole>
        <IfRole actor={actor} role="admin">
          <Dialog
            opener={{ label: "Change the schedule", small: true }}
            title={`The ${title.toLowerCase()}'s schedule`}
          >
            <ScheduleForm name={name} saved={saved} />
          </Dialog>
        </IfRole>
      </span>,
    ])}
  />
);
