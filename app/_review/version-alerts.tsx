import type { ReactNode } from "react";
import { Link } from "@/app/_ui/link";
import { Callout } from "@/app/_ui/status";
import type { VersionReview } from "@/lib/views/version-review";

/** What stands against a version, gravest first. */
export function VersionAlerts({ review }: { review: VersionReview }): ReactNode {
  const { survey, version, standing, note, openRestriction } = review;
  const isOpen = standing === "needs-decision" || standing === "returned";
  const objections = review.objections[version.parsed ?? "Official Use"];
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {review.exposedId !== null && (
        <Callout tone="failed">
          <span>
            It was sent as Official Use, and now counts as Confidential.{" "}
            <Link href={`/publications/${review.exposedId}`} className="link">
              Withdraw its publication.
            </Link>
          </span>
        </Callout>
      )}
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
