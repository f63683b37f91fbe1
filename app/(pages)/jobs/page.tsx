import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunNow, RunProgress } from "@/app/_review/run-progress";
import { visit, type PageProps } from "@/app/_server/visit";
import { DataTable, type Column } from "@/app/_ui/data-table";
import { Dialog } from "@/app/_ui/dialog";
import { Facts, IfRole, NoMatch, PageHeader, Section } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { FilterBar, Pager, SelectFilter } from "@/app/_ui/list-controls";
import { optionsOf, runLooks } from "@/app/_ui/looks";
import { Callout, StatusOf } from "@/app/_ui/status";
import { formatDuration, formatTime } from "@/lib/text/format";
import { describeDailyJob, listRuns, runFilter } from "@/lib/views/runs";
import { ScheduleForm } from "./schedule-form";

export const metadata: Metadata = { title: "Jobs" };

const columns: Column[] = [
  { id: "run", title: "Run", className: "whitespace-nowrap" },
  { id: "status", title: "Status" },
  { id: "outcome", title: "Outcome", className: "wrap-anywhere" },
  { id: "by", title: "Asked for by", className: "whitespace-nowrap" },
  { id: "started", title: "Started", className: "whitespace-nowrap text-muted tabular-nums" },
  { id: "took", title: "Took", number: true },
];

const JOBS: [string, string][] = [
  ["sync", "Daily job"],
  ["stack", "Stack jobs"],
  ["summary", "Summary tables job"],
  ["documentation", "Documentation links job"],
  ["draft", "Draft jobs"],
  ["publish", "Catalog jobs"],
];

export default async function JobsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { db, actor } = await visit();
  const [{ schedule, next, last, workerAlive }, runs] = await Promise.all([
    describeDailyJob(db, new Date()),
    listRuns(db, runFilter.parse(await searchParams)),
  ]);

  const rows = runs.rows.map((run) => ({
    id: String(run.id),
    cells: [
      <Link key="run" href={`/jobs/${run.id}`} className="link">
        {run.id}. {run.title}
      </Link>,
      <StatusOf key="status" look={runLooks[run.status]} />,
      <>
        {run.job === "draft" && <span className="identifier">{run.versionName}: </span>}
        <RunProgress run={run} />
      </>,
      run.requestedBy,
      run.startedAt && formatTime(run.startedAt),
      run.startedAt && run.finishedAt && formatDuration(run.finishedAt.getTime() - run.startedAt.getTime()),
    ],
  }));

  return (
    <>
      <PageHeader title="Jobs">
        <IfRole actor={actor} role="admin">
          <Dialog opener={{ label: "Change the schedule" }} title="The daily job's schedule">
            <ScheduleForm {...schedule} />
          </Dialog>
        </IfRole>
        <IfRole actor={actor} role="analyst" to="run jobs">
          <RunNow />
        </IfRole>
      </PageHeader>
      <div className="flex flex-col gap-3 border-b px-6 pb-4">
        {!workerAlive && <Callout tone="failed">No worker is running, so jobs wait. Start the server again.</Callout>}
        <Section title="Daily job">
          <Facts
            facts={[
              ["What it does", "Reads the library, ingests what is new, and brings both stacks up to the decisions."],
              [
                "Last result",
                last ? (
                  <span className="flex flex-wrap gap-x-3">
                    <Link href={`/jobs/${last.id}`}>
                      <StatusOf look={runLooks[last.status]} />
                    </Link>
                    <RunProgress run={last} />
                  </span>
                ) : (
                  "It has not run."
                ),
              ],
              ["Next run", next ? formatTime(next) : "Paused"],
            ]}
          />
        </Section>
      </div>
      <FilterBar exportAs="jobs">
        <SelectFilter first name="job" label="Job" any="All jobs" options={JOBS} />
        <SelectFilter name="status" label="Status" any="Any status" options={optionsOf(runLooks)} />
      </FilterBar>
      {runs.total > 0 ? (
        <DataTable label="Runs" columns={columns} rows={rows} />
      ) : (
        last && <NoMatch clearHref="/jobs" />
      )}
      <Pager page={runs.page} total={runs.total} />
    </>
  );
}
