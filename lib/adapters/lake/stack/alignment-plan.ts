import { variableNameOf } from "@/lib/adapters/lake/survey/survey-schema";
import { digestOf } from "@/lib/base/digest";
import { CAST_RULES } from "@/lib/core/dictionary/cast";
import { columnFinder, distanceOf, isGldVariable, type Dictionary } from "@/lib/core/dictionary/dictionary";
import type { StackType } from "@/lib/core/dictionary/dictionary-column";
import type { Field } from "@/lib/formats/delta/snapshot";
import { FOLDER_COLUMNS } from "./stack-keys";

/** A stack column, and the columns of the survey table that fill it, in order of precedence. */
export type Target = { name: string; type: StackType; sources: string[] };

export type AlignmentPlan = {
  targets: Target[];
  /** The columns of the survey table that have no place in a stack. */
  unknown: Field[];
  /** Equal digests give equal rows, so a change to the dictionary that keeps it needs no restacking. */
  digest: string;
};

export function planAlignment(fields: readonly Field[], dictionary: Dictionary): AlignmentPlan {
  const find = columnFinder(dictionary);
  const found = new Map<string, { type: StackType; sources: Field[] }>();
  const unknown: Field[] = [];
  for (const source of fields) {
    const column = find(variableNameOf(source));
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
  return { targets, unknown, digest: digestOf([targets, CAST_RULES]) };
}
