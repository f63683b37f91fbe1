import type { ReactNode } from "react";
import { summaryOf } from "@/app/(pages)/releases/manifest-changes";
import { RunUnderWay } from "@/app/_jobs/run-progress";
import { CommandDialog } from "@/app/_ui/command-form";
import { Folded } from "@/app/_ui/folded";
import { Note } from "@/app/_ui/layout";
import { Callout } from "@/app/_ui/status";
import { counted, formatTime } from "@/lib/base/format";
import type { ReleaseDetail } from "@/lib/features/publishing/releases/list-releases";
import { rowsOf } from "@/lib/features/publishing/releases/manifest";

type Props = { release: ReleaseDetail };

/** For the side pane. */
export const ReleaseRemarks = ({ release, mayRefresh }: Props & { mayRefresh: boolean }): ReactNode => (
  <>
    <Exposed release={release} />
    <Behind release={release} mayRefresh={mayRefresh} />
    <DisclosureCheck release={release} />
    <Rebuilt release={release} />
  </>
);

const Exposed = ({ release: { exposed, publication } }: Props): ReactNode =>
  exposed.length > 0 && (
    <Callout tone={publication.isExposed ? "failed" : "neutral"}>
      {publication.isAdopted ? "It might contain:" : "Now Confidential or withheld:"}
      <Folded summary={counted(exposed.length, "version")} lines={exposed} />
    </Callout>
  );

const Behind = ({ release: { stack, behind, publication }, mayRefresh }: Props & { mayRefresh: boolean }): ReactNode =>
  behind && (
    <Callout tone="attention">
      The stack has changed since this draft was prepared: {summaryOf(behind)}. The draft can still be published as it
      is.
      {mayRefresh && (
        <span>
          <CommandDialog
            opener={{ label: "Update the draft", small: true }}
            title={`Update ${publication.name} from the stack`}
            command="prepareRelease"
            input={{ stack }}
            confirm="Update the draft"
            done="The draft is being prepared again."
          >
            <Note>
              It keeps its number and its note, and only the parts that changed are exported again.
              {publication.signedBy && ` The sign-off by ${publication.signedBy} will no longer be valid.`}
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
