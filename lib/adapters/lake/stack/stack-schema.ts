import { stackColumns, type Dictionary } from "@/lib/core/dictionary/dictionary";
import type { StackColumn, StackType } from "@/lib/core/dictionary/dictionary-column";
import type { Definition } from "@/lib/formats/delta/change";
import { field, type Field } from "@/lib/formats/delta/snapshot";
import { PARTITION_COLUMNS } from "./stack-keys";

type Growth = {
  /** The stack's columns so far. */
  current?: readonly Field[];
  /** The columns of the files that are coming in. */
  incoming?: readonly string[];
  /** Whether files of an earlier dictionary stay. Asked only when it matters, since it looks at every file. */
  hasOlderFiles?: () => boolean;
};

/** The dictionary's fixed columns, and the patterned ones that have occurred. */
export function stackDefinition(dictionary: Dictionary, growth: Growth = {}): Definition {
  const { current = [], incoming = [], hasOlderFiles } = growth;
  const columns = stackColumns(dictionary, [...current.map(({ name }) => name), ...incoming]);
  const fields = columns.map(({ name, type, label }) => field(name, type, { comment: label }));
  // A removed column stays while files may hold it. Were it added again as another type, that would go unnoticed.
  const names = new Set(columns.map(({ name }) => name));
  const removed = current.filter(({ name }) => !names.has(name));
  const lingering = removed.length > 0 && hasOlderFiles?.() ? removed : [];
  return { fields: [...fields, ...lingering], partitionColumns: PARTITION_COLUMNS };
}

export function retypedColumns(dictionary: Dictionary, current: readonly Field[]): string[] {
  const typeOf = new Map(stackDefinition(dictionary, { current }).fields.map(({ name, type }) => [name, type]));
  return current.filter(({ name, type }) => (typeOf.get(name) ?? type) !== type).map(({ name }) => name);
}

export const columnOf = ({ name, type, metadata }: Field): StackColumn => ({
  name,
  type: type as StackType,
  label: metadata.comment ?? "",
});
