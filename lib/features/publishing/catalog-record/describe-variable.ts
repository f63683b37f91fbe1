import type { DescribedVariable, Statistics } from "@/lib/core/catalog-record/data-dictionary";
import type { VariableProfile } from "@/lib/core/surveys/profile";

/** With all its digits, the means of two versions would give the answer of someone who is in only one. */
export const publishedMean = (mean: number): number => Number(mean.toPrecision(4));

export const filledRows = ({ missingShare }: VariableProfile, rows: number): number =>
  rows - Math.round(missingShare * rows);

function statisticsOf(variable: VariableProfile, rows: number): Statistics {
  const { min, max, mean, percentiles, pooled } = variable;
  const valid = filledRows(variable, rows);
  return {
    ...{ valid, missing: rows - valid, min, max, mean: mean && publishedMean(mean) },
    ...(percentiles && { percentiles }),
    ...(pooled > 0 && { pooled }),
  };
}

/** A variable of a survey's file, as the catalog will describe it. */
export const describeVariable = (variable: VariableProfile, rows: number): DescribedVariable => ({
  name: variable.name,
  label: variable.label?.trim() || variable.name,
  type: variable.type === "string" ? "character" : "numeric",
  categories: variable.frequencies ?? [],
  statistics: statisticsOf(variable, rows),
});
