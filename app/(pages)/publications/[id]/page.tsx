import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { PublicationActions, PublicationAlerts, PublicationPeople, SignedFacts } from "@/app/_review/publication-state";
import { visit, type PageProps } from "@/app/_server/visit";
import { hrefOf, metadataHref } from "@/app/_ui/href";
import { Note, PageHeader, Section, Tabs } from "@/app/_ui/layout";
import { Link, VersionLink } from "@/app/_ui/link";
import { stageLooks } from "@/app/_ui/looks";
import { Callout, StatusOf } from "@/app/_ui/status";
import { rowKeyOf } from "@/lib/record/metadata-edits";
import { hasRole } from "@/lib/rules/roles";
import { counted } from "@/lib/text/format";
import { idParam } from "@/lib/views/filters";
import { describePublication, differenceFromLast } from "@/lib/views/publications";
import { CatalogView } from "./catalog-view";
import { FilesView } from "./files-view";
import { DifferenceView, JsonView } from "./record-views";

export const metadata: Metadata = { title: "Publication" };

const VIEWS = { page: "Catalog page", json: "JSON record", diff: "Difference", files: "Files" };
const views = Object.keys(VIEWS) as (keyof typeof VIEWS)[];

export default async function PublicationPage({ params, searchParams }: PageProps<{ id: string }>): Promise<ReactNode> {
  const caller = await visit();
  const { db, destination, actor } = caller;
  const publication = (await describePublication(db, idParam.parse((await params).id))) ?? notFound();
  const { id, idno, name, stage, record, files, leftOut, series, open } = publication;
  const view = z
    .literal(views)
    .catch("page")
    .parse((await searchParams).view);
  const hrefTo = (other: string): string => hrefOf(`/publications/${id}`, { view: other === "page" ? null : other });
  const props = { publication, destination };
  const remark = (href: string, text: string): ReactNode => (
    <Callout tone="neutral">
      <Link href={href} className="link">
        {text}
      </Link>
    </Callout>
  );

  return (
    <>
      <PageHeader
        title={<span className="font-mono">{idno}</span>}
        summary={
          <>
            <span role="status">
              <StatusOf look={stageLooks(destination)[stage]} />
            </span>
            <VersionLink name={name} />
          </>
        }
      >
        <PublicationActions publication={publication} visit={caller} />
      </PageHeader>
      <Tabs
        label="Views of this publication"
        tabs={views.map((other) => ({
          title: VIEWS[other],
          href: hrefTo(other),
          isCurrent: other === view,
          count: other === "files" ? files.length : 0,
        }))}
      />
      <div className="flex min-h-0 grow flex-col-reverse lg:flex-row">
        <section
          key={view}
          aria-label={VIEWS[view]}
          tabIndex={0}
          className="flex min-w-0 grow flex-col gap-5 overflow-y-auto px-6 py-4 -outline-offset-2"
        >
          {record === null ? (
            <Note>The record and the files appear here once the draft is prepared.</Note>
          ) : (
            <>
              {view === "page" && <CatalogView publication={publication} record={record} />}
              {view === "json" && <JsonView id={id} record={record} />}
              {view === "diff" && <DifferenceView difference={await differenceFromLast(db, publication)} />}
              {view === "files" && <FilesView publication={publication} mayChoose={hasRole(actor, "analyst")} />}
            </>
          )}
        </section>
        <section
          aria-label="What is signed"
          tabIndex={0}
          className="flex shrink-0 flex-col gap-5 overflow-y-auto p-5 -outline-offset-2 max-lg:border-b lg:w-96 lg:border-l"
        >
          <PublicationAlerts {...props} />
          <div className="flex flex-col gap-2 empty:hidden">
            {open &&
              !series.hasRow &&
              remark(
                metadataHref(rowKeyOf(series)),
                `${rowKeyOf(series)} has no survey metadata, so the record uses the defaults.`,
              )}
            {leftOut.length > 0 &&
              remark(hrefTo("files"), `${counted(leftOut.length, "file is", "files are")} left out.`)}
          </div>
          <Section title="What a sign-off covers">
            <SignedFacts {...props} />
          </Section>
          <Section title="Who did what">
            <PublicationPeople {...props} />
          </Section>
        </section>
      </div>
    </>
  );
}
