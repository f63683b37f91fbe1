import { valueLabelsOf, variableNameOf } from "@/lib/adapters/lake/survey/survey-schema";
import { digestOf } from "@/lib/base/digest";
import { CAST_RULES } from "@/lib/core/dictionary/cast";
import { columnFinder, distanceOf, isGldVariable, type Dictionary } from "@/lib/core/dictionary/dictionary";
import type { StackType } from "@/lib/core/dictionary/dictionary-column";
import { stackedLabels, type Labels } from "@/lib/core/dictionary/stacked-labels";
import type { Field } from "@/lib/formats/delta/snapshot";
import { FOLDER_COLUMNS } from "./stack-keys";

/** A stack column, and the columns of the survey table that fill it, in order of precedence. */
export type Target = { name: string; type: StackType; sources: string[] };

export type AlignmentPlan = {
  targets: Target[];
  /** The columns of the survey table that have no place in a stack. */
  unknown: Field[];
  /** For the columns of the survey table whose numbers become their labels. */
  labels: Map<string, Labels>;
  /** Equal digests give equal rows, so a change to the dictionary that keeps it needs no restacking. */
  digest: string;
};

export function planAlignment(fields: readonly Field[], dictionary: Dictionary): AlignmentPlan {
  const find = columnFinder(dictionary);
  const found = new Map<string, { type: StackType; sources: Field[] }>();
  const unknown: Field[] = [];
  const labels = new Map<string, Labels>();
  for (const source of fields) {
    const column = find(variableNameOf(source));
    const stacked = column && dictionary.takesLabels ? stackedLabels(column, valueLabelsOf(source)) : null;
    if (stacked) labels.set(source.name, stacked);
    if (!column || !isGldVariable(column)) {
      unknown.push(source);
    } else if (!FOLDER_COLUMNS.includes(column.name)) {
      found.set(column.name, { type: column.type, sources: [...(found.get(column.name)?.sources ?? []), source] });
    }
  }
  const targets = [...found].map(([name, { type, sources }]) => ({
    name,
    type,
    sources: sources
      .toSorted((a, b) => distanceOf(variableNameOf(a), name) - distanceOf(variableNameOf(b), name))
      .map((source) => source.name),
  }));
  const used = targets.flatMap(({ sources }) =>
    sources.flatMap((name) => (labels.has(name) ? [[name, labels.get(name)]] : [])),
  );
  return { targets, unknown, labels, digest: digestOf([targets, CAST_RULES, ...used]) };
}
