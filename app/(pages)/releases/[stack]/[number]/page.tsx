import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { summaryOf } from "@/app/(pages)/releases/manifest-changes";
import { PublicationScreen } from "@/app/_publication/publication-screen";
import { RunUnderWay } from "@/app/_review/run-progress";
import { visit, type PageProps } from "@/app/_server/visit";
import { CommandButton, CommandDialog } from "@/app/_ui/command-form";
import { Folded } from "@/app/_ui/consequence-list";
import { releaseHref } from "@/app/_ui/href";
import { IfRole, Note } from "@/app/_ui/layout";
import { Callout, Tag } from "@/app/_ui/status";
import { rowsOf } from "@/lib/record/manifest";
import { hasRole } from "@/lib/rules/roles";
import { stacks, stackTitles } from "@/lib/rules/stack-content";
import { counted, formatTime } from "@/lib/text/format";
import { idParam, oneOfParam, textParam } from "@/lib/views/filters";
import { describeRelease, type ReleaseDetail } from "@/lib/views/releases";
import { ChangesView, ManifestView } from "./release-views";

export const metadata: Metadata = { title: "Release" };

export default async function ReleasePage(props: PageProps<{ stack: string; number: string }>): Promise<ReactNode> {
  const caller = await visit();
  const { db, actor, destination } = caller;
  const [params, query] = await Promise.all([props.params, props.searchParams]);
  const key = {
    stack: oneOfParam(stacks).parse(params.stack) ?? notFound(),
    number: idParam.parse(params.number.replace(/^v/i, "")),
  };
  const release = (await describeRelease(db, key, destination)) ?? notFound();
  const { id, stack, tableVersion, entries, publication, rebuilding } = release;
  const against = textParam.parse(query.against);

  return (
    <PublicationScreen
      publication={publication}
      visit={caller}
      path={releaseHref(key)}
      view={query.view}
      views={[
        {
          name: "changes",
          title: "Changes",
          render: () => <ChangesView release={release} against={against} visit={caller} />,
        },
        {
          name: "manifest",
          title: "Manifest",
          count: entries.length,
          render: () => <ManifestView release={release} />,
        },
      ]}
      summary={
        <>
          {`Release V${key.number} of the ${stackTitles[stack]}${tableVersion === null ? "" : `, from table version ${tableVersion}`}`}
          {publication.isAdopted && <Tag>Unverified</Tag>}
        </>
      }
      actions={
        publication.sentAt &&
        !publication.open &&
        !publication.isAdopted &&
        !rebuilding && (
          <IfRole actor={actor} role="analyst">
            <CommandButton
              label="Rebuild"
              command="rebuildRelease"
              input={{ id }}
              done="It is being rebuilt from its manifest."
            />
          </IfRole>
        )
      }
      remarks={
        <>
          <Exposed release={release} />
          <Behind release={release} mayRefresh={hasRole(actor, "analyst")} />
          <DisclosureCheck release={release} />
          <Rebuilt release={release} />
        </>
      }
    />
  );
}

type Props = { release: ReleaseDetail };

const Exposed = ({ release: { exposed, publication } }: Props): ReactNode =>
  exposed.length > 0 && (
    <Callout tone={publication.isExposed ? "failed" : "neutral"}>
      {publication.isAdopted ? "It might hold:" : "Now Confidential:"}
      <Folded summary={counted(exposed.length, "version")} lines={exposed} />
    </Callout>
  );

const Behind = ({ release: { stack, behind, publication }, mayRefresh }: Props & { mayRefresh: boolean }): ReactNode =>
  behind && (
    <Callout tone="attention">
      The stack has changed since this draft was pinned: {summaryOf(behind)}. The draft can still go as it is.
      {mayRefresh && (
        <span>
          <CommandDialog
            opener={{ label: "Bring it up to the stack", small: true }}
            title={`Bring ${publication.name} up to the stack`}
            command="prepareRelease"
            input={{ stack }}
            confirm="Pin the stack again"
            done="The draft is being prepared again."
          >
            <Note>
              It keeps its number and its note, and only the parts that changed are exported again.
              {publication.signedBy && ` The sign-off by ${publication.signedBy} lapses.`}
            </Note>
          </CommandDialog>
        </span>
      )}
    </Callout>
  );

function DisclosureCheck({ release: { stack, checkedAt, entries, exposed } }: Props): ReactNode {
  if (stack !== "ouo" || exposed.length > 0) return null;
  if (!checkedAt) return <Callout tone="neutral">Disclosure check: not checked.</Callout>;
  return (
    <Callout tone="done">
      Disclosure check: passed at {formatTime(checkedAt)}. All {counted(rowsOf(entries), "row")} were read from the
      table, and each comes from a revision confirmed as Official Use.
    </Callout>
  );
}

function Rebuilt({ release: { rebuilt, rebuilding } }: Props): ReactNode {
  if (rebuilding) return <RunUnderWay run={rebuilding}>It is being rebuilt.</RunUnderWay>;
  if (!rebuilt) return null;
  const { by, at, location, leftOut } = rebuilt;
  return (
    <Callout tone="done">
      Rebuilt for {by} at {formatTime(new Date(at))}. Until this stack&apos;s next rebuild, its files are in:
      <span className="identifier">{location}</span>
      <Folded
        summary={`${counted(leftOut.length, "version")} left out`}
        lines={leftOut.map(({ version, reason }) => `Left out ${version}. ${reason}`)}
      />
    </Callout>
  );
}
