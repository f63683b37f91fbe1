import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunProgress } from "@/app/_jobs/run-progress";
import { visit, type PageProps } from "@/app/_server/visit";
import { DataTable, type Column } from "@/app/_ui/data-table";
import { NoMatch } from "@/app/_ui/empty";
import { FilterBar, SelectFilter } from "@/app/_ui/filters";
import { Note, PageHeader } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { optionsOf, runLooks } from "@/app/_ui/looks";
import { Pager } from "@/app/_ui/pager";
import { Callout, StatusOf } from "@/app/_ui/status";
import { formatDuration, formatTime } from "@/lib/base/format";
import { hasRole } from "@/lib/core/roles";
import { jobTitles } from "@/lib/core/runs/queue";
import { isWorkerAlive } from "@/lib/core/runs/schedule";
import { describeSchedules, listRuns, runFilter } from "@/lib/features/operations/list-runs";
import { Schedules } from "./schedules";

export const metadata: Metadata = { title: "Jobs" };

const columns: Column[] = [
  { id: "run", title: "Run", className: "min-w-48" },
  { id: "status", title: "Status" },
  { id: "outcome", title: "Outcome", className: "w-1/3 wrap-anywhere" },
  { id: "by", title: "Requested by", className: "min-w-40 wrap-anywhere" },
  { id: "started", title: "Started", className: "whitespace-nowrap text-muted tabular-nums" },
  { id: "took", title: "Duration", number: true },
];

export default async function JobsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { db, actor } = await visit();
  const now = new Date();
  const [scheduled, workerAlive, runs] = await Promise.all([
    describeSchedules(db, now),
    isWorkerAlive(db, now),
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
        {run.studyName && !run.outcome?.includes(run.studyName) && (
          <span className="identifier">{run.studyName}: </span>
        )}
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
        {!hasRole(actor, "analyst") && <Note>You need the analyst role to run jobs.</Note>}
      </PageHeader>
      <div className="flex flex-col gap-3 px-6 pb-4">
        {!workerAlive && <Callout tone="failed">No worker is running, so jobs wait. Start the server again.</Callout>}
        <Schedules scheduled={scheduled} actor={actor} />
      </div>
      <FilterBar exportAs="jobs">
        <SelectFilter first wide name="job" label="Job" any="All jobs" options={Object.entries(jobTitles)} />
        <SelectFilter name="status" label="Status" any="Any status" options={optionsOf(runLooks)} />
      </FilterBar>
      {runs.total > 0 ? (
        <DataTable label="Runs" columns={columns} rows={rows} />
      ) : (
        scheduled[0]?.last && <NoMatch clearHref="/jobs" />
      )}
      <Pager page={runs.page} total={runs.total} />
    </>
  );
}
