import type { ReactNode } from "react";
import { NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { TextFilter } from "@/app/_ui/filters";
import { Note } from "@/app/_ui/layout";
import { Pager } from "@/app/_ui/pager";
import { PlainTable } from "@/app/_ui/plain-table";
import { counted, formatFigure, formatNumber, formatShare } from "@/lib/base/format";
import { containsText } from "@/lib/base/searchable";
import { windowOf } from "@/lib/core/paging";
import { MIN_PEOPLE } from "@/lib/core/surveys/enough-people";
import type { VariableProfile } from "@/lib/core/surveys/profile";
import { medianOf, rangeOf } from "@/lib/features/quality/changes/range";

function Frequencies({ frequencies, pooled }: VariableProfile): ReactNode {
  if (!frequencies) return null;
  const total = frequencies.reduce((sum, { count }) => sum + count, pooled);
  const line = (name: string, count: number): string =>
    `${name}: ${formatNumber(count)} (${formatShare(count / total)})`;
  const lines = frequencies.map(({ value, label, count }) => line(label ? `${value} ${label}` : value, count));
  if (pooled > 0) lines.push(line("Rare values, together", pooled));
  if (lines.length === 1) return lines[0];
  return (
    <details>
      <summary className="min-h-6">
        {counted(frequencies.length, "value")}
        {pooled > 0 && ", and rare ones"}
      </summary>
      <p className="whitespace-pre-line tabular-nums">{lines.join("\n")}</p>
    </details>
  );
}

export function VariablesTab({ review, actor, q, page: wanted }: ReviewProps & { q: string; page: number }): ReactNode {
  if (!review.profile) return <NoProfile review={review} actor={actor} />;
  const variables = review.profile.variables.filter(({ name, label }) => containsText(`${name} ${label}`, q));
  const { page, skip, take } = windowOf(wanted, variables.length, "page");
  const figure = (value: number | null): string => (value === null ? "" : formatFigure(value));
  const numbers = ["Missing", "Mean", "Median"].map((title) => ({ title, number: true }));
  return (
    <>
      <div className="flex items-center gap-3">
        <TextFilter first name="q" label="Filter by name or label" />
        <Note>
          {counted(variables.length, "variable")}. Figures here are unweighted. Nothing is shown that describes fewer
          than {MIN_PEOPLE} people.
        </Note>
      </div>
      <PlainTable
        label="Variables"
        columns={[
          "Variable",
          { title: "Label", className: "w-1/4 wrap-anywhere" },
          "Type",
          ...numbers,
          "Range",
          { title: "Frequencies", className: "w-1/4 wrap-anywhere" },
        ]}
        rows={variables.slice(skip, skip + take).map((variable) => [
          <span key="name" className="font-mono">
            {variable.name}
          </span>,
          variable.label,
          variable.type,
          formatShare(variable.missingShare),
          figure(variable.mean),
          figure(medianOf(variable)),
          rangeOf(variable),
          <Frequencies key="frequencies" {...variable} />,
        ])}
      />
      <div className="-mx-6 -mt-4">
        <Pager page={page} total={variables.length} />
      </div>
    </>
  );
}
