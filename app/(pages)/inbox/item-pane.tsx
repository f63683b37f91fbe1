import type { ReactNode } from "react";
import { PublicationActions } from "@/app/_publication/publication-actions";
import { PublicationAlerts, PublicationPeople, SignedFacts } from "@/app/_publication/publication-state";
import { ApproveForm } from "@/app/_review/approve-form";
import { ReadmeEvidence } from "@/app/_review/readme-evidence";
import { RetryRun, RunNow, RunProgress } from "@/app/_review/run-progress";
import { SlotActions } from "@/app/_review/slot-actions";
import { SlotSummary } from "@/app/_review/slot-summary";
import { VersionActions } from "@/app/_review/version-actions";
import { VersionSummary } from "@/app/_review/version-summary";
import type { Visit } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";
import { hrefOf, slotHref, versionHref } from "@/app/_ui/href";
import { Actions, Facts, IfRole, Note, PlainTable, Section } from "@/app/_ui/layout";
import { Link, VersionLink } from "@/app/_ui/link";
import { runLooks } from "@/app/_ui/looks";
import { Callout, StatusOf } from "@/app/_ui/status";
import { counted, formatNumber } from "@/lib/text/format";
import { describeGroup } from "@/lib/views/bulk";
import type { InboxItem } from "@/lib/views/inbox";
import { describePublication } from "@/lib/views/publication-detail";
import { latestRun } from "@/lib/views/runs";
import { describeSlot } from "@/lib/views/slots";
import { reviewVersion } from "@/lib/views/version-review";
import { AssignSelect } from "./assign-select";

/** `href` is the item's own page, which Enter opens. */
type Pane = { href?: string; actions?: ReactNode; body: ReactNode };
type PaneOf = (id: string, visit: Visit, item: InboxItem) => Promise<Pane | null>;

const dismiss = (path: string): ReactNode => (
  <CommandButton
    label="Dismiss"
    shortcut="1"
    command="dismissFolder"
    input={{ path }}
    done="Dismissed. Nothing else was changed."
  />
);

/** By the first part of an item's key. */
const panes: Record<string, PaneOf> = {
  async version(id, { db, destination, actor }) {
    const review = await reviewVersion(db, destination.id, { id });
    if (!review) return null;
    const body = <VersionSummary db={db} review={review} actor={actor} />;
    return { href: versionHref(review.version.name), actions: <VersionActions review={review} />, body };
  },

  async group(key, { db }) {
    const group = await describeGroup(db, key);
    if (!group) return null;
    const { versions, parsed, rule, readmes } = group;
    const objection = [`One decision and one reason cover all ${versions.length}, whose READMEs say the same.`];
    return {
      actions: (
        <Dialog
          opener={{ label: `Decide all ${versions.length}`, shortcut: "1", primary: true }}
          title={`Approve ${counted(versions.length, "version")} of ${group.country}'s ${group.survey}`}
        >
          <ApproveForm
            versions={versions.map(({ shown }) => shown)}
            parsed={parsed}
            objections={{ "Official Use": objection, Confidential: objection }}
            initial={parsed}
            isApproved={false}
          />
        </Dialog>
      ),
      body: (
        <>
          <Callout tone="attention">
            These versions have the same README wording and no filled Classification field. Nothing else stands against
            them.
          </Callout>
          <ReadmeEvidence parsed={parsed} rule={rule} readmes={readmes} />
          <Section title="Versions covered">
            <PlainTable
              label="Versions covered"
              columns={["Version", { title: "Rows", number: true }]}
              rows={versions.map(({ name, rows }) => [<VersionLink key={name} name={name} />, formatNumber(rows ?? 0)])}
            />
          </Section>
        </>
      ),
    };
  },

  async slot(id, { db }) {
    const slot = await describeSlot(db, id);
    return slot && { href: slotHref(id), actions: <SlotActions slot={slot} />, body: <SlotSummary slot={slot} /> };
  },

  async publication(id, visit) {
    const publication = await describePublication(visit.db, Number(id), visit.destination);
    if (!publication) return null;
    const props = { publication };
    const href = `/publications/${id}`;
    // Signing and sending happen where the record and the files can be seen.
    const review = (
      <Link href={href} data-shortcut="1" className="button button-primary">
        Review the record and files
      </Link>
    );
    return {
      href,
      actions: publication.isExposed ? <PublicationActions publication={publication} visit={visit} /> : review,
      body: (
        <>
          <PublicationAlerts {...props} />
          <SignedFacts {...props} />
          <PublicationPeople {...props} />
        </>
      ),
    };
  },

  async survey(id, { db }, item) {
    const run = await latestRun(db, { job: "stack", subject: "ouo" });
    return {
      href: hrefOf("/surveys", { q: id }),
      actions: run && <RetryRun run={run} />,
      body: (
        <>
          <Callout tone="failed">
            Its rows may still be in the Official Use stack or in that table&apos;s history. This stays here until the
            purge is verified.
          </Callout>
          <Facts
            facts={[
              ["Why", item.detail],
              ["Purge", run && <StatusOf look={runLooks[run.status]} />],
              ["Progress", run && <RunProgress run={run} />],
            ]}
          />
        </>
      ),
    };
  },

  async run(id, { db }) {
    const run = await latestRun(db, { id: Number(id) });
    return (
      run && {
        href: `/jobs/${id}`,
        actions: <RetryRun run={run} />,
        body: <Callout tone="failed">{run.outcome}</Callout>,
      }
    );
  },

  async missing(id, { db, destination }) {
    const review = await reviewVersion(db, destination.id, { id });
    if (!review) return null;
    const { name, row } = review.version;
    return {
      href: versionHref(name),
      actions: (
        <>
          <RunNow label="Look again" />
          {dismiss(row.path)}
        </>
      ),
      body: (
        <>
          <Callout tone="attention">
            Its folder or its data file is no longer in the library, or it can no longer be told which file is its data.
          </Callout>
          <Facts
            facts={[
              [
                "Last seen at",
                <span key="path" className="identifier">
                  {row.path}
                </span>,
              ],
            ]}
          />
          <Note>
            No table was changed, and its approval stands. To take it out of the stacks, override its slot or withhold
            the survey.
          </Note>
        </>
      ),
    };
  },

  metadata: async (_id, _visit, item) => ({
    href: "/metadata?missing=yes",
    actions: (
      <Link href="/metadata?missing=yes" data-shortcut="1" className="button button-primary">
        Fill in the rows
      </Link>
    ),
    body: (
      <Note>
        {item.detail} Until they have one, their catalog records use the defaults for the title, the producer and the
        coverage.
      </Note>
    ),
  }),

  folder: async (path, _visit, item) => ({
    actions: dismiss(path),
    body: (
      <>
        <p className="wrap-anywhere">{item.detail}</p>
        <Note>Nothing in it was read. The daily job looks at it again each time.</Note>
      </>
    ),
  }),
};

export async function ItemPane({
  item,
  visit,
  people,
}: {
  item: InboxItem;
  visit: Visit;
  people: string[];
}): Promise<ReactNode> {
  const colon = item.key.indexOf(":");
  const pane = await panes[item.key.slice(0, colon)]?.(item.key.slice(colon + 1), visit, item);
  if (!pane) return <Note>This item has just been dealt with.</Note>;
  return (
    <div className="flex flex-col gap-4">
      <p className="font-mono font-semibold wrap-anywhere">
        {pane.href ? (
          <Link href={pane.href} data-shortcut="Enter" className="link">
            {item.title}
          </Link>
        ) : (
          item.title
        )}
      </p>
      <Actions>
        <IfRole actor={visit.actor} role="analyst" to="act on this">
          {pane.actions}
          <AssignSelect item={item.key} title={item.title.slice(0, 400)} owner={item.owner} people={people} />
        </IfRole>
      </Actions>
      {pane.body}
    </div>
  );
}
