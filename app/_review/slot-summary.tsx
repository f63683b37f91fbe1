import type { ReactNode } from "react";
import { Note, Section } from "@/app/_ui/layout";
import { VersionLink } from "@/app/_ui/link";
import { Callout, ClassificationLabel, Status, Tag } from "@/app/_ui/status";
import { counted, formatTime } from "@/lib/base/format";
import { countsAs } from "@/lib/core/surveys/survey-state";
import type { LoadedSlot } from "@/lib/features/stacking/load-years";
import { needsPerson } from "@/lib/features/stacking/slot-state";

/** A slot's decision, and every candidate in rank order with the rule's reason. */
export function SlotSummary({ slot }: { slot: LoadedSlot }): ReactNode {
  const { state, note, flags, candidates, decided } = slot.assessment;
  return (
    <div className="flex flex-col gap-4">
      {needsPerson(state) ? (
        <Callout tone={state === "pending" ? "ready" : "attention"}>{note}</Callout>
      ) : (
        <p className="text-sm wrap-anywhere">{note}</p>
      )}
      {flags.map((flag) => (
        <Callout key={flag} tone="attention">
          {flag}
        </Callout>
      ))}
      {slot.decidedBy && slot.decidedAt && (
        <Note>
          Last decided by {slot.decidedBy}, {formatTime(slot.decidedAt)}.{" "}
          {slot.reason && <q className="wrap-anywhere">{slot.reason}</q>}
        </Note>
      )}
      <Section title="Candidates, in the rule's order">
        <ol className="border-t">
          {candidates.map(({ version, revision, verdict, reason }) => {
            const data = revision ?? version.current;
            const isDecided = decided.some((entry) => entry.version === version);
            return (
              <li key={version.id} className="flex flex-col gap-1 border-b py-2 text-sm">
                <VersionLink name={version.name} />
                <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
                  {isDecided && <Status tone="done">Approved for this slot</Status>}
                  {verdict === "proposed" && state !== "stacked" && (
                    <Status tone="ready">The rule&apos;s choice</Status>
                  )}
                  <ClassificationLabel value={revision && countsAs(revision)} />
                  {data?.isLight && <Tag>GLD-Light</Tag>}
                  {data && <span className="text-muted tabular-nums">{counted(data.rows, "row")}</span>}
                </div>
                <span className="text-muted wrap-anywhere">{reason}</span>
              </li>
            );
          })}
        </ol>
      </Section>
    </div>
  );
}
