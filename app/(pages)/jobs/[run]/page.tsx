import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { RetryRun } from "@/app/_jobs/run-buttons";
import { RunProgress } from "@/app/_jobs/run-progress";
import { visit, type PageProps } from "@/app/_server/visit";
import { DataTable, type Column } from "@/app/_ui/data-table";
import { Empty } from "@/app/_ui/empty";
import { FilterBar, SelectFilter } from "@/app/_ui/filters";
import { IfRole } from "@/app/_ui/if-role";
import { Facts, PageHeader, Section } from "@/app/_ui/layout";
import { Link, StudyLink, VersionLink } from "@/app/_ui/link";
import { optionsOf, runLooks } from "@/app/_ui/looks";
import { Pager } from "@/app/_ui/pager";
import { PlainTable } from "@/app/_ui/plain-table";
import { Status, StatusOf, type Look } from "@/app/_ui/status";
import { formatBytes, formatDuration, formatNumber, formatTime } from "@/lib/base/format";
import { parseFolderName } from "@/lib/core/names/folder-name";
import { idParam } from "@/lib/core/paging";
import { describeRun, eventFilter } from "@/lib/features/operations/list-runs";

type Props = PageProps<{ run: string }>;

export const generateMetadata = async ({ params }: Props): Promise<Metadata> => ({
  title: `Run ${(await params).run}`,
});

const LEVELS: Record<string, Look> = {
  error: ["failed", "Failed"],
  warning: ["attention", "Warning"],
  info: ["done", "Done"],
};
const columns: Column[] = [
  { id: "level", title: "Result", className: "w-0" },
  { id: "subject", title: "About", className: "w-1/3" },
  { id: "message", title: "What happened", className: "wrap-anywhere" },
  { id: "at", title: "Time, UTC", number: true },
];

export default async function RunPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { db, actor } = await visit();
  const now = new Date();
  const filter = eventFilter.parse(await searchParams);
  const { run, events, related, waitsFor } =
    (await describeRun(db, idParam.parse((await params).run), filter, now)) ?? notFound();
  const relation = (other: typeof run): string =>
    other.id === run.retryOfId ? "Retry of" : other.retryOfId === run.id ? "Retried as" : "Requested";

  const rows = events.rows.map(({ id, level, subject, message, at }) => ({
    id: String(id),
    cells: [
      <StatusOf key="level" look={LEVELS[level] ?? ["neutral", level]} />,
      subject && parseFolderName(subject).kind === "harmonized" ? (
        <VersionLink name={subject} />
      ) : (
        <span className="identifier">{subject}</span>
      ),
      message,
      at.toISOString().slice(11, 19),
    ],
  }));

  return (
    <>
      <PageHeader
        title={`${run.title}, run ${run.id}`}
        summary={
          <span role="status" className="flex flex-wrap gap-x-3 text-ink">
            <StatusOf look={runLooks[run.status]} />
            {run.status !== "RUNNING" && run.outcome} {waitsFor}
          </span>
        }
      >
        <IfRole actor={actor} role="analyst">
          <RetryRun run={run} />
        </IfRole>
      </PageHeader>
      <div className="grid gap-x-10 gap-y-4 border-b px-6 pb-5 lg:grid-cols-2">
        <Section title="Steps">
          <PlainTable
            label="Steps"
            columns={["Step", { title: "Items", number: true }, { title: "Duration", number: true }]}
            rows={run.steps.map(({ name, startedAt, finishedAt, done, total, unit }) => [
              finishedAt === null && run.status === "RUNNING" ? (
                <Status tone="running">
                  <RunProgress run={run} />
                </Status>
              ) : (
                name
              ),
              total > 0 ? (unit ? formatBytes : formatNumber)(done) : "",
              formatDuration((finishedAt ?? now.getTime()) - startedAt),
            ])}
          />
        </Section>
        <Section title="About this run">
          <Facts
            facts={[
              ["Study", run.studyName && <StudyLink name={run.studyName} />],
              ["Requested by", `${run.requestedBy}, ${formatTime(run.requestedAt)}`],
              ["Attempts", run.attempt > 1 && run.attempt],
              [
                "Other runs",
                related.length > 0 &&
                  related.map((other) => (
                    <span key={other.id} className="mb-1.5 flex flex-wrap items-center gap-x-2">
                      {relation(other)}
                      <Link href={`/jobs/${other.id}`} className="link">
                        {other.id}. {other.title}
                      </Link>
                      <StatusOf look={runLooks[other.status]} />
                    </span>
                  )),
              ],
            ]}
          />
        </Section>
      </div>
      <FilterBar>
        <SelectFilter
          first
          wide
          name="level"
          label="Result"
          any="All events, failures first"
          options={optionsOf(LEVELS)}
        />
      </FilterBar>
      {events.total > 0 ? (
        <DataTable label="Events" columns={columns} rows={rows} />
      ) : (
        <Empty title={filter.level ? "No event of this kind" : "This run has no events"} />
      )}
      <Pager page={events.page} total={events.total} />
    </>
  );
}
