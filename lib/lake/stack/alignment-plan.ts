import { CAST_RULES } from "@/lib/dictionary/cast";
import { columnFinder, type Dictionary } from "@/lib/dictionary/dictionary";
import type { StackType } from "@/lib/dictionary/dictionary-column";
import type { Field } from "@/lib/lake/delta/snapshot";
import { variableNameOf } from "@/lib/lake/survey/survey-schema";
import { digestOf } from "@/lib/text/digest";
import { FOLDER_COLUMNS } from "./stack-keys";

/** A stack column, and the columns of the survey table that fill it, in order of precedence. */
export type Target = { name: string; type: StackType; sources: string[] };

export type AlignmentPlan = {
  targets: Target[];
  unknownColumns: string[];
  /** Equal digests give equal rows, so a change to the dictionary that keeps it needs no restacking. */
  digest: string;
};

/** GLD variables that the stacks take from the folder. A file's own `quarter` is no GLD variable, and is reported. */
const REPLACED = ["countrycode", "year", "survname"];

export function planAlignment(fields: readonly Field[], dictionary: Dictionary): AlignmentPlan {
  const find = columnFinder(dictionary);
  const found = new Map<string, { type: StackType; sources: Field[] }>();
  const unknownColumns: string[] = [];
  for (const source of fields) {
    const column = find(variableNameOf(source));
    if (column && !FOLDER_COLUMNS.includes(column.name)) {
      found.set(column.name, { type: column.type, sources: [...(found.get(column.name)?.sources ?? []), source] });
    } else if (!column || !REPLACED.includes(column.name)) {
      unknownColumns.push(variableNameOf(source));
    }
  }
  const targets = [...found].map(([name, { type, sources }]) => ({
    name,
    type,
    sources: sources.toSorted((a, b) => distance(a, name) - distance(b, name)).map((source) => source.name),
  }));
  return { targets, unknownColumns, digest: digestOf([targets, CAST_RULES]) };
}

/** The exact name comes first, then the name in another case, then former names. */
function distance(source: Field, name: string): number {
  const variable = variableNameOf(source);
  return variable === name ? 0 : variable.toLowerCase() === name ? 1 : 2;
}
