import type { SurveyVariable, Variable } from "@/lib/adapters/lake/lake";
import type { Warning } from "@/lib/base/errors";
import type { Labels } from "@/lib/core/dictionary/stacked-labels";
import type { Definition } from "@/lib/formats/delta/change";
import { field, type Field } from "@/lib/formats/delta/snapshot";
import type { ColumnType } from "@/lib/formats/parquet/column";
import { some, type StataFile, type StataVariable } from "@/lib/formats/stata/stata-file";

export const ORIGINAL_NAME = "stata.name";
export const VALUE_LABELS = "stata.valueLabels";

/** What the variable is called in the Stata file. */
export const variableNameOf = ({ name, metadata }: Field): string => metadata[ORIGINAL_NAME] ?? name;

export const valueLabelsOf = ({ type, metadata }: Field): Labels | null =>
  type === "string" ? null : (JSON.parse(metadata[VALUE_LABELS] ?? "null") as Labels | null);

export const variableOf = ({ name, type, metadata }: Field): Variable => ({
  name,
  type,
  label: metadata.comment ?? null,
});

/** Without `hasLabels`, a field that shows no value labels may still have had some. */
export function surveyVariableOf(field: Field, hasLabels: boolean): SurveyVariable {
  const labels = field.metadata[VALUE_LABELS] ?? (hasLabels ? "{}" : "null");
  const valueLabels = JSON.parse(labels) as SurveyVariable["valueLabels"];
  return { name: variableNameOf(field), column: field.name, type: field.type as ColumnType, valueLabels };
}

/** The survey table of a file: a column for each variable, with all of its labels. */
export function surveySchema(file: StataFile): { definition: Definition; warnings: Warning[] } {
  const names = columnNames(file.variables.map(({ name }) => name));
  const fields = file.variables.map((variable, i) => fieldOf(variable, names[i]!));
  const hasUnusedLabels = Object.keys(file.unusedValueLabels).length > 0;
  const renamed = fields
    .filter(({ metadata }) => ORIGINAL_NAME in metadata)
    .map((column) => `"${variableNameOf(column)}" to ${column.name}`);
  return {
    definition: {
      fields,
      description: file.label.trim() === "" ? undefined : file.label,
      properties: hasUnusedLabels ? { "gld.unusedValueLabels": JSON.stringify(file.unusedValueLabels) } : {},
    },
    warnings: renamed.length > 0 ? [renaming(renamed)] : [],
  };
}

const renaming = (changes: string[]): Warning => ({
  code: "renamed-variables",
  message: `Names that a Delta table cannot hold were changed: ${some(changes)}.`,
});

const fieldOf = ({ name, type, label, format, valueLabels }: StataVariable, columnName: string): Field =>
  field(columnName, type, {
    ...(label.trim() !== "" && { comment: label }),
    ...(name !== columnName && { [ORIGINAL_NAME]: name }),
    ...(format !== "" && { "stata.format": format }),
    ...(valueLabels && { [VALUE_LABELS]: JSON.stringify(valueLabels) }),
  });

/** Delta's names are unique ignoring case, and Spark refuses some characters. A name that is fine never changes. */
function columnNames(variables: readonly string[]): string[] {
  const taken = new Set<string>();
  const claim = (name: string): boolean => !taken.has(name.toLowerCase()) && Boolean(taken.add(name.toLowerCase()));
  const cleaned = variables.map((name) => name.replace(/[\p{Cc} ,;{}()=]/gu, "_") || "unnamed");
  const isKept = variables.map((name, i) => name === cleaned[i] && claim(name));
  return cleaned.map((name, i) => {
    if (isKept[i] || claim(name)) return name;
    // The variable's position, after two underscores: `empstat_2` would read as the second job.
    let numbered = `${name}__${i + 1}`;
    while (!claim(numbered)) numbered += "_";
    return numbered;
  });
}
