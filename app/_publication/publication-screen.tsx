import type { ReactNode } from "react";
import type { Visit } from "@/app/_server/visit";
import { hrefOf } from "@/app/_ui/href";
import { Note, PageHeader, Section } from "@/app/_ui/layout";
import { stageLooks } from "@/app/_ui/looks";
import { StatusOf } from "@/app/_ui/status";
import { Tabs } from "@/app/_ui/tabs";
import { hasRole } from "@/lib/core/roles";
import { differenceFromLast, type PublicationDetail } from "@/lib/features/publishing/publication-detail";
import { CatalogView } from "./catalog-view";
import { FilesView } from "./files-view";
import { PublicationActions } from "./publication-actions";
import { DisclosureRisk, PublicationAlerts, PublicationPeople, SignedFacts } from "./publication-state";
import { DifferenceView, JsonView } from "./record-views";
import { VariablesView } from "./variables-view";

/** Only the one that is asked for is rendered. */
export type View = { name: string; title: string; count?: number; render(): ReactNode | Promise<ReactNode> };

function recordViews(publication: PublicationDetail, { db, actor }: Visit): [View, ...View[]] {
  const { id, record, dictionary, files, isAdopted } = publication;
  function prepared(render: (record: string) => ReturnType<View["render"]>): ReturnType<View["render"]> {
    if (isAdopted)
      return (
        <Note>This study was added by a takeover or a restore, so only the catalog has its record and files.</Note>
      );
    return record === null ? (
      <Note>The record and the files appear here once the draft is prepared.</Note>
    ) : (
      render(record)
    );
  }
  return [
    {
      name: "page",
      title: "Catalog page",
      render: () => prepared((text) => <CatalogView publication={publication} record={text} />),
    },
    { name: "json", title: "JSON record", render: () => prepared((text) => <JsonView id={id} record={text} />) },
    {
      name: "diff",
      title: "Difference",
      render: () => prepared(async () => <DifferenceView difference={await differenceFromLast(db, publication)} />),
    },
    {
      name: "variables",
      title: "Variables",
      render: () => prepared(() => dictionary && <VariablesView dictionary={dictionary} />),
    },
    {
      name: "files",
      title: "Files",
      count: files.length,
      render: () => prepared(() => <FilesView publication={publication} mayChoose={hasRole(actor, "analyst")} />),
    },
  ];
}

type Props = {
  publication: PublicationDetail;
  visit: Visit;
  path: string;
  view: unknown;
  /** These come before the views of the record. */
  views?: View[];
  summary: ReactNode;
  actions?: ReactNode;
  /** For the side pane. */
  remarks: ReactNode;
};

/** The preview and sign-off of a version's publication or a release's. */
export async function PublicationScreen({ publication, visit, path, ...props }: Props): Promise<ReactNode> {
  const ofRecord = recordViews(publication, visit);
  const views = [...(props.views ?? []), ...ofRecord];
  const first = props.views?.[0] ?? ofRecord[0];
  const view = views.find(({ name }) => name === props.view) ?? first;

  return (
    <>
      <PageHeader
        title={<span className="font-mono">{publication.idno}</span>}
        summary={
          <>
            <span role="status">
              <StatusOf look={stageLooks(publication.destination)[publication.stage]} />
            </span>
            {publication.isExposed && <DisclosureRisk />}
            {props.summary}
          </>
        }
      >
        {props.actions}
        <PublicationActions publication={publication} visit={visit} />
      </PageHeader>
      <Tabs
        label="Views of this publication"
        tabs={views.map((one) => ({
          title: one.title,
          count: one.count,
          href: hrefOf(path, { view: one === first ? null : one.name }),
          isCurrent: one === view,
        }))}
      />
      <div className="flex min-h-0 grow flex-col-reverse lg:flex-row">
        <section
          key={view.name}
          aria-label={view.title}
          tabIndex={0}
          className="flex min-w-0 grow flex-col gap-5 overflow-y-auto px-6 py-4 -outline-offset-2"
        >
          {await view.render()}
        </section>
        <section
          aria-label="What is signed"
          tabIndex={0}
          className="flex shrink-0 flex-col gap-5 overflow-y-auto p-5 -outline-offset-2 max-lg:border-b lg:w-96 lg:border-l"
        >
          <PublicationAlerts publication={publication}>{props.remarks}</PublicationAlerts>
          <Section title="What a sign-off covers">
            <SignedFacts publication={publication} />
          </Section>
          <Section title="Who did what">
            <PublicationPeople publication={publication} />
          </Section>
        </section>
      </div>
    </>
  );
}
