import type { ReactNode } from "react";
import { NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { TextFilter } from "@/app/_ui/filters";
import { Note } from "@/app/_ui/layout";
import { Pager } from "@/app/_ui/pager";
import { PlainTable } from "@/app/_ui/plain-table";
import type { VariableProfile } from "@/lib/findings/profile";
import { counted, formatFigure, formatNumber, formatShare } from "@/lib/text/format";
import { windowOf } from "@/lib/views/filters";

function Frequencies({ frequencies }: Pick<VariableProfile, "frequencies">): ReactNode {
  if (!frequencies?.length) return null;
  const total = frequencies.reduce((sum, { count }) => sum + count, 0);
  const lines = frequencies.map(
    ({ value, label, count }) =>
      `${value}${label ? ` ${label}` : ""}: ${formatNumber(count)} (${formatShare(count / total)})`,
  );
  if (lines.length === 1) return lines[0];
  return (
    <details>
      <summary className="min-h-6">{counted(lines.length, "value")}</summary>
      <p className="whitespace-pre-line tabular-nums">{lines.join("\n")}</p>
    </details>
  );
}

export function VariablesTab({ review, actor, q, page: wanted }: ReviewProps & { q: string; page: number }): ReactNode {
  if (!review.profile) return <NoProfile review={review} actor={actor} />;
  const variables = review.profile.variables.filter(({ name, label }) =>
    `${name} ${label}`.toLowerCase().includes(q.toLowerCase()),
  );
  const { page, skip, take } = windowOf(wanted, variables.length, "page");
  const figure = (value: number | null): string => (value === null ? "" : formatFigure(value));
  const numbers = ["Missing", "Lowest", "Mean", "Highest"].map((title) => ({ title, number: true }));
  return (
    <>
      <div className="flex items-center gap-3">
        <TextFilter first name="q" label="Filter by name or label" />
        <Note>{counted(variables.length, "variable")}. Figures here are unweighted.</Note>
      </div>
      <PlainTable
        label="Variables"
        columns={[
          "Variable",
          { title: "Label", className: "w-1/4 wrap-anywhere" },
          "Type",
          ...numbers,
          { title: "Frequencies", className: "w-1/4 wrap-anywhere" },
        ]}
        rows={variables
          .slice(skip, skip + take)
          .map(({ name, label, type, missingShare, min, mean, max, frequencies }) => [
            <span key="name" className="font-mono">
              {name}
            </span>,
            label,
            type,
            formatShare(missingShare),
            figure(min),
            figure(mean),
            figure(max),
            <Frequencies key="frequencies" frequencies={frequencies} />,
          ])}
      />
      <div className="-mx-6 -mt-4">
        <Pager page={page} total={variables.length} />
      </div>
    </>
  );
}
