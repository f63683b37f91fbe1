import type { VariableProfile } from "@/lib/findings/profile";
import type { DescribedVariable, Statistics } from "@/lib/record/data-dictionary";

export function statisticsOf({ missingShare, min, max, mean }: VariableProfile, rows: number): Statistics {
  const missing = Math.round(missingShare * rows);
  return { valid: rows - missing, missing, min, max, mean };
}

/** A variable of a survey's file, as the catalog will describe it. */
export const describeVariable = (variable: VariableProfile, rows: number): DescribedVariable => ({
  name: variable.name,
  label: variable.label?.trim() || variable.name,
  type: variable.type === "string" ? "character" : "numeric",
  categories: variable.frequencies ?? [],
  statistics: statisticsOf(variable, rows),
});
