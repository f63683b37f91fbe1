import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Publish } from "@/app/_publication/publication-actions";
import { DisclosureRisk, PublicationAlerts } from "@/app/_publication/publication-state";
import { visit, type Visit } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-button";
import { releaseHref } from "@/app/_ui/href";
import { IfRole } from "@/app/_ui/if-role";
import { Actions, Facts, Note, PageHeader } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { stageLooks } from "@/app/_ui/looks";
import { PlainTable } from "@/app/_ui/plain-table";
import { ClassificationLabel, StatusOf, Tag } from "@/app/_ui/status";
import { capitalized, counted, formatDay, formatNumber } from "@/lib/base/format";
import { stackTables } from "@/lib/core/names/table-names";
import { stacks, stackTitles, type Stack } from "@/lib/core/surveys/stacks";
import { describeStackReleases } from "@/lib/features/publishing/releases/list-releases";
import { releaseClassification } from "@/lib/features/publishing/releases/release-record";
import { summaryOf } from "./manifest-changes";

export const metadata: Metadata = { title: "Releases" };

export default async function ReleasesPage(): Promise<ReactNode> {
  const caller = await visit();
  return (
    <>
      <PageHeader
        title="Releases"
        summary={`Numbered publications of the two stacks, for the ${caller.destination.name}.`}
      />
      <div className="grid grow border-t lg:grid-cols-2 lg:divide-x">
        {stacks.map((stack) => (
          <StackPane key={stack} stack={stack} caller={caller} />
        ))}
      </div>
    </>
  );
}

async function StackPane({ stack, caller }: { stack: Stack; caller: Visit }): Promise<ReactNode> {
  const { db, actor, destination } = caller;
  const { holds, last, changes, nothingToRelease, draft, releases } = await describeStackReleases(
    db,
    stack,
    destination,
  );
  const looks = stageLooks(destination);
  const pinned = last?.tableVersion == null ? "" : `, from table version ${last.tableVersion}`;

  return (
    <section aria-label={stackTitles[stack]} className="flex min-w-0 flex-col gap-4 px-6 py-5">
      <div className="flex flex-wrap items-center gap-x-3">
        <h2 className="font-semibold">{stackTitles[stack]}</h2>
        <span className="identifier text-muted">{stackTables[stack]}</span>
        <ClassificationLabel value={releaseClassification(stack)} />
      </div>
      <Facts
        facts={[
          ["Contains now", `${counted(holds.versions, "version")}, ${counted(holds.rows, "row")}`],
          ["Last release", last ? `V${last.number}${pinned}` : "None yet"],
          ["Changed since", last ? capitalized(summaryOf(changes)) : holds.versions > 0 && "All of it is new"],
        ]}
      />
      {draft && <PublicationAlerts publication={draft} />}
      <Actions>
        {draft?.release ? (
          <>
            <Publish publication={draft} visit={caller} />
            <Link href={releaseHref(draft.release)} className={draft.signedBy ? "button" : "button button-primary"}>
              {draft.signedBy ? "Open" : "Review"} V{draft.release.number}
            </Link>
          </>
        ) : nothingToRelease ? (
          <Note>
            {nothingToRelease}{" "}
            {holds.versions === 0 && (
              <Link href="/inbox" className="link">
                Approve versions and their stacking first.
              </Link>
            )}
          </Note>
        ) : (
          <IfRole actor={actor} role="analyst" to="draft a release">
            <CommandButton
              primary
              label="Draft a release"
              command="prepareRelease"
              input={{ stack }}
              done="The draft is being prepared."
            />
          </IfRole>
        )}
      </Actions>
      {releases.length > 0 && (
        <PlainTable
          label={`Releases of the ${stackTitles[stack]}`}
          columns={[
            "Release",
            "Status",
            { title: "Date", className: "whitespace-nowrap" },
            { title: "Versions", number: true },
            { title: "Table version", number: true },
          ]}
          rows={releases.map(({ number, stage, isExposed, isAdopted, publishedAt, versions, tableVersion }) => [
            <Link key="number" href={releaseHref({ stack, number })} className="link inline-block min-w-6 py-1">
              V{number}
            </Link>,
            <span key="stage" className="flex flex-wrap gap-x-3">
              <StatusOf look={looks[stage]} />
              {isExposed && <DisclosureRisk />}
              {isAdopted && <Tag>Unverified</Tag>}
            </span>,
            publishedAt && !isAdopted && formatDay(publishedAt),
            formatNumber(versions),
            tableVersion,
          ])}
        />
      )}
    </section>
  );
}
