"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Choice } from "@/app/_ui/fields";
import { Note } from "@/app/_ui/layout";

type Props = {
  input: { versionId: string; revisionId: string; checkId: string };
  observed: string;
  series: string;
  /** Of a survey's rows, the most that the waiver would cover in the series. Null if it is not about rows. */
  largestShare: string | null;
};

export function WaiveForm({ input, observed, series, largestShare }: Props): ReactNode {
  const [forSeries, setForSeries] = useState(false);
  return (
    <CommandForm
      command="waiveCheck"
      input={{ ...input, forSeries }}
      reason="required"
      confirm="Waive the check"
      done="The check is waived."
    >
      <p className="text-sm wrap-anywhere">{observed}</p>
      <Note>
        The result stays visible. The waiver carries to later versions of this survey that have the same result.
      </Note>
      <Choice type="checkbox" checked={forSeries} onChange={setForSeries}>
        Also cover every {series} survey with this fault{largestShare && `, in up to ${largestShare} of its rows`}
      </Choice>
    </CommandForm>
  );
}
