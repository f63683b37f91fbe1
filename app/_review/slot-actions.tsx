import type { ReactNode } from "react";
import { CommandDialog } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";
import { Note } from "@/app/_ui/layout";
import { countsAs } from "@/lib/core/surveys/survey-state";
import type { ShownSlot } from "@/lib/features/stacking/decide-slots";
import type { LoadedSlot } from "@/lib/features/stacking/load-years";
import { mayStack } from "@/lib/features/stacking/rules";
import { OverrideForm } from "./override-form";

type Props = { slot: LoadedSlot };

const shown = ({ id, assessment }: LoadedSlot): ShownSlot => ({ id, digest: assessment.digest });

/** Approving the proposal is also how an override is removed. */
export function ApproveSlot({ slot }: Props): ReactNode {
  const { id, override, assessment } = slot;
  const act = override ? "Remove the override" : "Approve stacking";
  return (
    <CommandDialog
      opener={{ label: act, shortcut: "1", primary: assessment.state !== "overridden" }}
      title={override ? `Remove the override of ${id}` : `Approve the stacking of ${id}`}
      command="approveSlots"
      input={{ slots: [shown(slot)] }}
      reason="optional"
      consequences
      confirm={act}
      done={`${id} is approved. The stacks are being brought up to date.`}
    >
      <Note>{override ? `The rule proposes ${assessment.proposed?.version.name ?? "nothing"}.` : assessment.note}</Note>
    </CommandDialog>
  );
}

export function SlotActions({ slot }: Props): ReactNode {
  const { state, contested, candidates, decided } = slot.assessment;
  const options = candidates.flatMap(({ survey, version, revision }) =>
    revision && mayStack(survey)
      ? {
          id: version.id,
          surveyId: survey.id,
          survey: survey.name,
          name: version.name,
          classification: countsAs(revision),
          decided: decided.some((entry) => entry.version === version),
        }
      : [],
  );
  const isPicked = (surveyId: string): boolean =>
    state !== "contested" && !slot.override && decided.some(({ survey }) => survey.id === surveyId);
  const picks = contested
    ? new Map(options.filter(({ surveyId }) => !isPicked(surveyId)).map((option) => [option.surveyId, option.survey]))
    : [];

  return (
    <>
      {(state === "pending" || slot.override) && <ApproveSlot slot={slot} />}
      {[...picks].map(([surveyId, name]) => (
        <CommandDialog
          key={surveyId}
          opener={{ label: `Pick ${name}`, primary: state === "contested" }}
          title={`Stack ${name} in ${slot.id}`}
          command="pickSurvey"
          input={{ slot: shown(slot), surveyId }}
          reason="optional"
          consequences
          confirm={`Stack ${name}`}
          done={`${name} is picked for ${slot.id}.`}
        >
          <Note>The other survey stays out of the stacks. Newer versions of {name} will be proposed as usual.</Note>
        </CommandDialog>
      ))}
      <Dialog
        opener={{ label: contested ? "Stack both, or override" : "Override", shortcut: "2" }}
        title={`Override ${slot.id}`}
      >
        <OverrideForm slot={shown(slot)} options={options} />
      </Dialog>
    </>
  );
}
