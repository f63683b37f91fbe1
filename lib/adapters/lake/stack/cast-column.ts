import { cast, LOST } from "@/lib/core/dictionary/cast";
import type { StackType } from "@/lib/core/dictionary/dictionary-column";
import type { Labels } from "@/lib/core/dictionary/stacked-labels";
import {
  columnOfEntries,
  columnOfValues,
  countRows,
  entriesOf,
  type Column,
  type Value,
} from "@/lib/formats/parquet/column";

export type CastColumn = { column: Column; lost: number };

export const castEntries = (source: Column, to: StackType): (Value | typeof LOST)[] =>
  entriesOf(source).map((value) => cast(value, to, source.type === "float"));

/** A column of numbers as text: the label of each, or else its digits. */
export function withLabels(source: Column, labels: Labels): Column {
  const texts = entriesOf(source).map((value) =>
    value === null ? null : (labels[value] ?? (cast(value, "string", source.type === "float") as string)),
  );
  return columnOfEntries("string", source.codes, texts);
}

/** Casts each different value once, and counts the rows that lose theirs. */
export function castColumn(source: Column, to: StackType): CastColumn {
  const unchanged = withoutCasting(source, to);
  if (unchanged) return { column: unchanged, lost: 0 };
  const entries = castEntries(source, to);
  const kept = entries.map((value) => (value === LOST ? null : value));
  const isLost = entries.map((value) => value === LOST);
  return { column: columnOfEntries(to, source.codes, kept), lost: countRows(source, isLost) };
}

/** Where the cast would give every value back, identifiers are spared a trip through JavaScript strings. */
function withoutCasting(source: Column, to: StackType): Column | null {
  if (source.type === "string") {
    if (to !== "string") return null;
    const { lengths } = source;
    return lengths.includes(0) ? { ...source, lengths: lengths.map((length) => length || -1) } : source;
  }
  const isWhole = source.type !== "float" && source.type !== "double";
  return to === "double" || (to === "integer" && isWhole) ? { ...source, type: to } : null;
}

/**
 * Several variables bound for one stack column, such as a name and its former name. Each row takes the first value
 * that there is, and any other value that differs from it is a loss.
 */
export function mergeColumns(sources: readonly Column[], to: StackType): CastColumn {
  const merged = new Array<Value | typeof LOST>(sources[0]?.codes.length ?? 0).fill(null);
  let lost = 0;
  for (const source of sources) {
    const entries = castEntries(source, to);
    source.codes.forEach((code, row) => {
      const value = entries[code] ?? null;
      if (value === null) return;
      // A lost value keeps its place, so that a lesser variable never answers for it.
      merged[row] ??= value;
      if (value === LOST || value !== merged[row]) lost++;
    });
  }
  const values = merged.map((value) => (value === LOST ? null : value));
  return { column: columnOfValues(to, values), lost };
}
