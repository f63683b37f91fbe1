"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Choice, Choices } from "@/app/_ui/fields";
import { Note } from "@/app/_ui/layout";
import { ClassificationLabel } from "@/app/_ui/status";
import type { Classification } from "@/lib/core/surveys/classification";
import type { ShownSlot } from "@/lib/features/stacking/decide-slots";

type Option = { id: string; surveyId: string; name: string; classification: Classification; decided: boolean };

export function OverrideForm(props: { slot: ShownSlot; options: Option[] }): ReactNode {
  const [{ slot, options }] = useState(props);
  const [chosen, setChosen] = useState(options.filter((option) => option.decided));
  // One version of a survey at most, so ticking one unticks its siblings.
  const tick = (option: Option, checked: boolean): void =>
    setChosen([...chosen.filter(({ surveyId }) => surveyId !== option.surveyId), ...(checked ? [option] : [])]);

  return (
    <CommandForm
      command="overrideSlot"
      input={{ slot, versionIds: chosen.map(({ id }) => id) }}
      reason="required"
      consequences
      confirm={chosen.length > 0 ? "Override the slot" : "Leave the slot empty"}
      done={`${slot.id} is overridden.`}
    >
      <Note>
        An override applies until someone removes it. A Confidential version never enters the Official Use stack.
      </Note>
      <Choices legend="Versions to stack">
        {options.map((option) => (
          <Choice
            key={option.id}
            type="checkbox"
            checked={chosen.includes(option)}
            onChange={(checked) => tick(option, checked)}
          >
            <span className="identifier">{option.name}</span> <ClassificationLabel value={option.classification} />
          </Choice>
        ))}
        {options.length === 0 && <Note>No version is approved, so the slot can only be kept empty.</Note>}
      </Choices>
    </CommandForm>
  );
}
