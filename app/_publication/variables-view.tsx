import type { ReactNode } from "react";
import { Folded } from "@/app/_ui/folded";
import { Note } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { counted, formatFigure, formatNumber } from "@/lib/base/format";
import {
  dataDictionary,
  notesOn,
  showsTooFew,
  type Category,
  type DescribedVariable,
} from "@/lib/core/catalog-record/data-dictionary";
import { MIN_PEOPLE } from "@/lib/core/surveys/enough-people";
import { rangeOf } from "@/lib/features/quality/changes/range";

const SHOWN = 500;

const categoryLine = ({ value, label, count }: Category): string =>
  [value, label, count !== null && `(${formatNumber(count)})`].filter(Boolean).join(" ");

function Values(variable: DescribedVariable): ReactNode {
  const { categories, statistics } = variable;
  const range = statistics && rangeOf(statistics);
  const summary = categories.length > 0 ? counted(categories.length, "value") : range;
  const mean = statistics?.mean == null ? [] : [`Mean: ${formatFigure(statistics.mean)}.`];
  const lines = [...categories.map(categoryLine), ...mean, ...notesOn(variable)];
  return summary && lines.length > 0 ? <Folded summary={summary} lines={lines} /> : (summary ?? lines.join(" "));
}

/** The data dictionary, which anyone can read in the catalog. */
export function VariablesView({ dictionary }: { dictionary: string }): ReactNode {
  const { rows, variables } = dataDictionary.parse(JSON.parse(dictionary));
  const hasFigures = variables.some(({ statistics }) => statistics);
  // One that has been sent is kept as it was signed, to be compared with the catalog.
  const hidesValues = showsTooFew(dictionary);
  return (
    <>
      <Note>
        {counted(variables.length, "variable")} and {counted(rows, "row")}. Anyone can read this in the catalog
        {hasFigures ? "." : ", so it has no values, frequencies or statistics."}
        {hidesValues && ` It has values that fewer than ${MIN_PEOPLE} people may have, so none is shown here.`}
        {variables.length > SHOWN && ` The first ${SHOWN} are shown here.`}
      </Note>
      <PlainTable
        label="Variables"
        columns={[
          "Variable",
          ...["Label", "Values"].map((title) => ({ title, className: "w-1/3 wrap-anywhere" })),
          ...(hasFigures ? [{ title: "Filled", number: true }] : []),
        ]}
        rows={variables.slice(0, SHOWN).map((variable) => [
          <span key="name" className="font-mono">
            {variable.name}
          </span>,
          variable.label,
          !hidesValues && <Values key="values" {...variable} />,
          ...(hasFigures ? [variable.statistics && formatNumber(variable.statistics.valid)] : []),
        ])}
      />
    </>
  );
}
