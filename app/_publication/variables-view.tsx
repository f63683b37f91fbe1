import type { ReactNode } from "react";
import { Folded } from "@/app/_ui/folded";
import { Note } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { dataDictionary, type Category } from "@/lib/record/data-dictionary";
import { counted, formatFigure, formatNumber } from "@/lib/text/format";

const SHOWN = 500;

const categoryLine = ({ value, label, count }: Category): string =>
  [value, label, count !== null && `(${formatNumber(count)})`].filter(Boolean).join(" ");

/** The data dictionary, which anyone can read in the catalog. */
export function VariablesView({ dictionary }: { dictionary: string }): ReactNode {
  const { rows, variables } = dataDictionary.parse(JSON.parse(dictionary));
  const hasFigures = variables.some(({ statistics }) => statistics);
  return (
    <>
      <Note>
        {counted(variables.length, "variable")} and {counted(rows, "row")}. Anyone can read this in the catalog
        {hasFigures ? "." : ", so it has no values, frequencies or statistics."}
        {variables.length > SHOWN && ` The first ${SHOWN} are shown here.`}
      </Note>
      <PlainTable
        label="Variables"
        columns={[
          "Variable",
          ...["Label", "Values"].map((title) => ({ title, className: "w-1/3 wrap-anywhere" })),
          ...(hasFigures ? [{ title: "Filled", number: true }] : []),
        ]}
        rows={variables.slice(0, SHOWN).map(({ name, label, categories, statistics }) => [
          <span key="name" className="font-mono">
            {name}
          </span>,
          label,
          categories.length > 0 ? (
            <Folded key="values" summary={counted(categories.length, "value")} lines={categories.map(categoryLine)} />
          ) : (
            statistics?.min != null &&
            statistics.max !== null &&
            `${formatFigure(statistics.min)} to ${formatFigure(statistics.max)}`
          ),
          ...(hasFigures ? [statistics && formatNumber(statistics.valid)] : []),
        ])}
      />
    </>
  );
}
