import type { ReactNode } from "react";
import { CommandButton, CommandDialog } from "@/app/_ui/command-form";
import { Facts, IfRole, Note } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { Callout, ClassificationLabel } from "@/app/_ui/status";
import type { Visit } from "@/app/_server/visit";
import type { Destination } from "@/lib/catalog/destination";
import { capitalized, counted, formatBytes, formatTime } from "@/lib/text/format";
import type { PublicationDetail } from "@/lib/views/publications";
import { RunProgress } from "./run-progress";

type Props = { publication: PublicationDetail; destination: Destination };

const byAt = (by: string | null, at: Date | null): string | null => by && at && `${by}, ${formatTime(at)}`;

/** Exactly what a signature covers. */
export function SignedFacts({ publication, destination }: Props): ReactNode {
  const { idno, classification, accessPolicy, files, digest } = publication;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  return (
    <Facts
      facts={[
        [
          "Study",
          <span key="idno" className="identifier">
            {idno}
          </span>,
        ],
        ["Classification", <ClassificationLabel key="classification" value={classification} />],
        ["Access policy", accessPolicy],
        ["Destination", capitalized(destination.name)],
        ["Files", digest && `${counted(files.length, "file")}, ${formatBytes(size)}`],
        ["Digest", digest && <span className="identifier">{digest.slice(0, 12)}</span>],
      ]}
    />
  );
}

export const PublicationPeople = ({ publication: one, destination }: Props): ReactNode => (
  <Facts
    facts={[
      ["Version approved by", one.approvedBy],
      ["Drafted by", `${one.draftedBy}, ${one.recordDate}`],
      ["Signed off by", byAt(one.signedBy, one.signedAt)],
      [`${destination.doneWord} by`, byAt(one.publishedBy, one.publishedAt)],
      ["Withdrawn by", byAt(one.withdrawnBy, one.withdrawnAt)],
      ["Reason", one.withdrawReason],
    ]}
  />
);

export function PublicationAlerts({ publication, destination }: Props): ReactNode {
  const { stage, problem, lapse, isExposed, isStale, run, successorId, location, signedBy } = publication;
  const isWorking = stage === "preparing" || stage === "sending" || (stage === "withdrawing" && !problem) || isStale;
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {isExposed && (
        <Callout tone="failed">
          It was sent as Official Use, and its data now counts as Confidential. Withdraw it.
        </Callout>
      )}
      {problem && <Callout tone="failed">{problem}</Callout>}
      {lapse && !signedBy && stage !== "done" && <Callout tone="attention">{lapse}</Callout>}
      {isWorking && run && (
        <Callout tone="running">
          {isStale && <span>Its files have changed in the library, so the draft is being prepared again.</span>}
          <Link href={`/jobs/${run.id}`} className="link">
            {run.status === "RUNNING" ? <RunProgress run={run} /> : `Waiting for run ${run.id}`}
          </Link>
        </Callout>
      )}
      {stage === "done" && (
        <Callout tone="done">
          {destination.doneWord}, read back, and found as signed:
          <span className="identifier">{location}</span>
        </Callout>
      )}
      {successorId && (
        <Callout tone="neutral">
          <Link href={`/publications/${successorId}`} className="link">
            A new draft of this version is open.
          </Link>
        </Callout>
      )}
    </div>
  );
}

export function PublicationActions({
  publication,
  visit,
}: {
  publication: PublicationDetail;
  visit: Visit;
}): ReactNode {
  const { actor, destination, secondPerson } = visit;
  const { id, name, stage, digest, open, signedBy, isStale, versionId, mayBeInCatalog, isExposed, problem } =
    publication;
  const facts = <SignedFacts publication={publication} destination={destination} />;
  const isOwnWork = secondPerson && publication.approvedBy?.toLowerCase() === actor.name.toLowerCase();
  const sendTo = `Publish to the ${destination.name}`;

  return (
    <>
      {(stage === "draft" || stage === "blocked") && (
        <IfRole actor={actor} role="analyst">
          <CommandButton
            label="Discard"
            command="discardDraft"
            input={{ id }}
            done="The draft is discarded. A new one can be prepared at any time."
          />
        </IfRole>
      )}
      {stage === "blocked" && (
        <IfRole actor={actor} role="analyst">
          <CommandButton
            label="Prepare it again"
            command="prepareDrafts"
            input={{ versionIds: [versionId] }}
            done="The draft is being prepared again."
          />
        </IfRole>
      )}
      {stage === "draft" && digest && !isStale && (
        <IfRole actor={actor} role="approver" to="sign off">
          {isOwnWork ? (
            <Note>You approved this version, so another approver must sign it off.</Note>
          ) : (
            <CommandDialog
              opener={{ label: "Sign off", primary: true }}
              title={`Sign off ${name}`}
              command="signOff"
              input={{ id, digest }}
              confirm="Sign off"
              done="Signed off. Nothing has been sent yet."
            >
              {facts}
              <Note>
                You sign this record, these files, this policy and this destination. Any later change to them voids the
                sign-off.
              </Note>
            </CommandDialog>
          )}
        </IfRole>
      )}
      {open && signedBy && digest && stage !== "sending" && (
        <IfRole actor={actor} role="analyst" to="publish">
          <CommandDialog
            opener={{ label: stage === "failed" ? "Retry" : "Publish", primary: true }}
            title={`Publish ${name}`}
            command="publish"
            input={{ id, digest }}
            deliberate
            confirm={sendTo}
            done="Sending has started. This page will say when it is confirmed."
          >
            {facts}
          </CommandDialog>
        </IfRole>
      )}
      {stage === "signed" && digest && (
        <IfRole actor={actor} role="approver">
          <CommandDialog
            opener={{ label: "Return" }}
            title={`Return ${name}`}
            command="returnPublication"
            input={{ id, digest }}
            reason="required"
            confirm="Return the draft"
            done="It is a draft again, with no sign-off."
          />
        </IfRole>
      )}
      {mayBeInCatalog && (stage !== "withdrawing" || problem) && (
        <IfRole actor={actor} role="approver" to={isExposed ? "withdraw it" : undefined}>
          <CommandDialog
            opener={{ label: "Withdraw", primary: isExposed }}
            title={`Withdraw ${name}`}
            command="withdraw"
            input={{ id }}
            reason="required"
            confirm="Withdraw the study"
            done="The withdrawal has started."
          >
            <Note>
              The whole study {publication.idno}, with all its files, is removed from the {destination.name}. Copies
              that people have already taken are out of reach.
            </Note>
          </CommandDialog>
        </IfRole>
      )}
    </>
  );
}
