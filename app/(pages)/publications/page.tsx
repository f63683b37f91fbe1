import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit, type PageProps } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-form";
import { DataTable, type Column } from "@/app/_ui/data-table";
import { hrefOf } from "@/app/_ui/href";
import { Empty, IfRole, NoMatch, PageHeader, Tabs } from "@/app/_ui/layout";
import { Link, VersionLink } from "@/app/_ui/link";
import { FilterBar, Pager, TextFilter } from "@/app/_ui/list-controls";
import { stageLooks } from "@/app/_ui/looks";
import { ClassificationLabel, StatusOf } from "@/app/_ui/status";
import { formatTime } from "@/lib/text/format";
import { listPublications, listUndrafted, publicationFilter, stages } from "@/lib/views/publications";

export const metadata: Metadata = { title: "Publications" };

const VERSION: Column[] = [
  { id: "name", title: "Version" },
  { id: "classification", title: "Classification" },
];
const columns: Column[] = [
  ...VERSION,
  { id: "stage", title: "Status" },
  { id: "signer", title: "Signed off by" },
  { id: "updated", title: "Last change", className: "whitespace-nowrap text-muted tabular-nums" },
];
const readyColumns: Column[] = [...VERSION, { id: "draft", title: "Draft", number: true }];

export default async function PublicationsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { db, actor, destination } = await visit();
  const filter = publicationFilter.parse(await searchParams);
  const [list, ready] = await Promise.all([
    listPublications(db, destination.id, filter),
    listUndrafted(db, destination.id, filter),
  ]);
  const looks = stageLooks(destination);
  const isReady = filter.stage === "ready";
  const { page, total } = isReady ? ready : list;
  const tab = (stage: typeof filter.stage, title: string, count?: number) => ({
    title,
    count,
    href: hrefOf("/publications", { q: filter.q, stage }),
    isCurrent: stage === filter.stage,
  });

  const rows = isReady
    ? ready.rows.map(({ id, name, classification }) => ({
        id,
        cells: [
          <VersionLink key="name" name={name} />,
          <ClassificationLabel key="classification" value={classification} />,
          <IfRole key="draft" actor={actor} role="analyst">
            <CommandButton
              small
              label="Prepare draft"
              command="prepareDrafts"
              input={{ versionIds: [id] }}
              done="The draft is being prepared."
            />
          </IfRole>,
        ],
      }))
    : list.rows.map(({ id, name, classification, stage, signedBy, updatedAt }) => ({
        id: String(id),
        cells: [
          <Link key="name" href={`/publications/${id}`} className="link identifier">
            {name}
          </Link>,
          <ClassificationLabel key="classification" value={classification} />,
          <StatusOf key="stage" look={looks[stage]} />,
          signedBy,
          formatTime(updatedAt),
        ],
      }));

  return (
    <>
      <PageHeader
        title="Publications"
        summary={`Each version's catalog record and files, on their way to the ${destination.name}.`}
      />
      <Tabs
        label="Status"
        tabs={[
          tab(undefined, "All"),
          ...stages
            .filter((stage) => list.counts[stage] ?? stage === filter.stage)
            .map((stage) => tab(stage, looks[stage][1], list.counts[stage])),
          tab("ready", "Ready to draft", ready.total),
        ]}
      />
      <FilterBar exportAs={isReady ? undefined : "publications"}>
        <TextFilter first name="q" label="Filter by name" />
      </FilterBar>
      {total > 0 ? (
        <DataTable label="Publications" columns={isReady ? readyColumns : columns} rows={rows} />
      ) : filter.q || (filter.stage && !isReady) ? (
        <NoMatch clearHref="/publications" />
      ) : (
        <Empty title={isReady ? "No stacked version is without a draft" : "Nothing has been drafted yet"}>
          <p>Any approved version can be drafted from its own page.</p>
          {ready.total > 0 && (
            <Link href="/publications?stage=ready" className="button text-ink">
              See what is ready to draft
            </Link>
          )}
        </Empty>
      )}
      <Pager page={page} total={total} />
    </>
  );
}
