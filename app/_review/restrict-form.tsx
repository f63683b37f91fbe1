"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Choice, Choices } from "@/app/_ui/fields";
import { Note } from "@/app/_ui/layout";
import { counted } from "@/lib/base/format";

type Props = { surveyId: string; series: string; country: string };

export function RestrictForm({ surveyId, series, country }: Props): ReactNode {
  const [scope, setScope] = useState<"survey" | "series" | "country">("survey");
  const scopes = [
    ["survey", "This survey, in all its versions"],
    ["series", `Every ${series} of ${country}`],
    ["country", `Every survey of ${country}`],
  ] as const;
  return (
    <CommandForm
      command="restrict"
      input={{ surveyId, scope }}
      reason="required"
      consequences
      confirm="Restrict now"
      done={({ restricted }) =>
        `Restricted ${counted(restricted.length, "survey")}. The inbox shows the purge until it is verified.`
      }
    >
      <Note>
        It applies at once, with no approval. After that, someone must give a reason to approve any of these versions,
        or a later one, as Official Use.
      </Note>
      <Choices legend="What to restrict">
        {scopes.map(([value, text]) => (
          <Choice key={value} type="radio" name="scope" checked={scope === value} onChange={() => setScope(value)}>
            {text}
          </Choice>
        ))}
      </Choices>
    </CommandForm>
  );
}
