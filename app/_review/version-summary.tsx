import type { ReactNode } from "react";
import { CommandDialog } from "@/app/_ui/command-form";
import { versionHref } from "@/app/_ui/href";
import { IfRole, Note, Section } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { Callout, ClassificationLabel } from "@/app/_ui/status";
import type { Tx } from "@/lib/db/client";
import type { Actor } from "@/lib/rules/roles";
import { counted, formatTime } from "@/lib/text/format";
import { listComments } from "@/lib/views/audit-trail";
import { compareVersion, type VersionReview } from "@/lib/views/version-review";
import { ChangeNote, ChangeTable, ComparedWith } from "./changes";
import { CheckCounts, CheckTable, NoProfile } from "./checks";
import { Headline } from "./headline";
import { ReadmeEvidence } from "./readme-evidence";

const SHOWN = { changes: 5, checks: 4 };

type Props = { db: Tx; review: VersionReview; actor: Actor };

/** A version on one screen: what stands against it, its terms, what changed, and whether it is sound. */
export async function VersionSummary({ db, review, actor }: Props): Promise<ReactNode> {
  const { version, profile, checks } = review;
  const comparison = await compareVersion(db, review);
  const approval = version.current?.approval;
  const flagged = checks.filter((check) => check.result === "flagged");
  const more = (tab: string, text: string): ReactNode => (
    <Link href={versionHref(version.name, { tab })} className="link">
      {text}
    </Link>
  );

  return (
    <div className="@container flex flex-col gap-6">
      <Alerts review={review} />
      {profile && <Headline profile={profile} before={comparison?.before} />}
      <div className="grid gap-x-10 gap-y-6 @5xl:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-6">
          <ReadmeEvidence parsed={version.parsed} rule={review.rule} readmes={review.readmes}>
            {approval && (
              <p className="text-sm wrap-anywhere">
                {approval.classification === version.parsed ? "Confirmed as" : "Corrected to"}{" "}
                <ClassificationLabel value={approval.classification} /> by {approval.by}
                <span className="text-muted">, {formatTime(approval.at)}</span>
                {approval.reason && <q className="block">{approval.reason}</q>}
              </p>
            )}
          </ReadmeEvidence>
          {review.remarks.length > 0 && (
            <Section title="Worth knowing">
              <ul className="list-disc pl-4 text-sm wrap-anywhere">
                {review.remarks.map(({ message }) => (
                  <li key={message}>{message}</li>
                ))}
              </ul>
            </Section>
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-6">
          <Section
            title="What changed"
            aside={
              comparison &&
              comparison.changes.length > SHOWN.changes &&
              more("changes", `All ${counted(comparison.changes.length, "change")}`)
            }
          >
            <ChangeNote review={review} />
            {comparison ? (
              <>
                <ComparedWith comparison={comparison} />
                <ChangeTable changes={comparison.changes.slice(0, SHOWN.changes)} />
              </>
            ) : (
              profile && <Note>There is no earlier version or survey to compare it with.</Note>
            )}
          </Section>
        </div>
      </div>
      <Section title="Quality checks" aside={profile && more("checks", `All ${counted(checks.length, "check")}`)}>
        {profile ? <CheckCounts checks={checks} /> : <NoProfile review={review} actor={actor} />}
        {flagged.length > 0 && <CheckTable review={review} actor={actor} checks={flagged.slice(0, SHOWN.checks)} />}
      </Section>
      <Comments db={db} review={review} actor={actor} />
    </div>
  );
}

function Alerts({ review }: { review: VersionReview }): ReactNode {
  const { survey, version, standing, note, openRestriction } = review;
  const isOpen = standing === "needs-decision" || standing === "returned";
  const objections = review.objections[version.parsed ?? "Official Use"];
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {openRestriction && (
        <Callout tone="failed">
          The restriction is open: the purge of the Official Use stack has not been verified yet.{" "}
          {openRestriction.cause}
        </Callout>
      )}
      {(standing === "failed" || standing === "no-data") && <Callout tone="failed">{note}</Callout>}
      {standing === "waiting" && <Callout tone="neutral">{note}</Callout>}
      {standing === "restricted" && (
        <Callout tone="attention">
          {note} {review.restrictionCause}
        </Callout>
      )}
      {isOpen && (
        <Callout tone="attention">
          <strong className="font-semibold">Approving it needs a reason.</strong>
          {objections.map(({ message }) => (
            <span key={message}>{message}</span>
          ))}
        </Callout>
      )}
      {version.missing && (
        <Callout tone="attention">
          Its data is no longer in the library. What was ingested and approved stays as it is.
        </Callout>
      )}
      {survey.withheldReason && <Callout tone="neutral">The survey is withheld: {survey.withheldReason}</Callout>}
    </div>
  );
}

async function Comments({ db, review: { version }, actor }: Props): Promise<ReactNode> {
  const comments = await listComments(db, version.name);
  return (
    <Section title="Comments">
      {comments.map(({ id, actor: author, at, type, reason }) => (
        <div key={id} className="text-sm">
          <span className="font-semibold">{author}</span>{" "}
          <span className="text-muted">
            {type === "version.returned" && "returned it, "}
            {formatTime(at)}
          </span>
          <p className="whitespace-pre-wrap wrap-anywhere">{reason}</p>
        </div>
      ))}
      <div className="flex items-center gap-3">
        <IfRole actor={actor} role="analyst">
          <CommandDialog
            opener={{ label: "Add a comment", shortcut: "c" }}
            title={`Comment on ${version.name}`}
            command="comment"
            input={{ versionId: version.id }}
            reason="required"
            reasonLabel="Comment"
            confirm="Add the comment"
            done="The comment is added."
          />
        </IfRole>
        {comments.length === 0 && <Note>None yet.</Note>}
      </div>
    </Section>
  );
}
