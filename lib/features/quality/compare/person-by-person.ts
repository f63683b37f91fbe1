import { batchesOf } from "@/lib/base/collections";
import type { VariableComparison } from "@/lib/core/surveys/row-comparison";
import { NEWCOMER } from "./match-people";
import { MISSING, type Pair, type Side } from "./pair";
import type { Table } from "./table";

/** Counts by the earlier value, and then by the later one. */
export type Cells = Map<number, Map<number, number>>;

/** What was found in one variable, before anything is hidden. */
export type Found = Pick<VariableComparison, "values" | "changed" | "emptied" | "filled" | "rounded"> & {
  cells: Cells;
};

export const nothingFound = (): Found => ({
  values: "same",
  changed: 0,
  emptied: 0,
  filled: 0,
  rounded: 0,
  cells: new Map(),
});

/** Of one from-to table. The rest are pooled, as small cells are. */
const MAX_CELLS = 20_000;

/** Holds as many of the earlier file's variables as fit in `mostHeld` values, and streams the later file past them. */
export async function comparePeople(
  tables: Record<Side, Table>,
  pairs: readonly Pair[],
  earlierRows: Int32Array,
  mostHeld: number,
): Promise<Found[]> {
  const { rows } = tables.before;
  const atOnce = Math.max(1, Math.min(pairs.length, Math.floor(mostHeld / rows)));
  const held = Array.from({ length: atOnce }, () => new Float64Array(rows));
  const found: Found[] = [];

  for (const batch of batchesOf(pairs, atOnce)) {
    const counters = batch.map((pair) => new Counter(pair));
    for (const side of ["before", "after"] as const) {
      let start = 0;
      for await (const columns of tables[side].read(batch.map((pair) => pair[side]))) {
        const end = start + columns[0]!.codes.length;
        for (const [i, column] of columns.entries()) {
          const values = batch[i]!.valuesOf(side, column);
          batch[i]!.tally(side, column, values);
          if (side === "before") spread(values, column.codes, held[i]!.subarray(start, end));
          else counters[i]!.add(held[i]!, earlierRows.subarray(start, end), values, column.codes);
        }
        start = end;
      }
    }
    found.push(...counters.map((counter) => counter.found));
  }
  return found;
}

function spread(values: Float64Array, codes: Uint16Array, byRow: Float64Array): void {
  for (let row = 0; row < codes.length; row++) byRow[row] = values[codes[row]!]!;
}

class Counter {
  readonly found = nothingFound();
  private cellCount = 0;

  constructor(private readonly pair: Pair) {}

  add(earlier: Float64Array, earlierRows: Int32Array, values: Float64Array, codes: Uint16Array): void {
    for (let row = 0; row < codes.length; row++) {
      const earlierRow = earlierRows[row]!;
      if (earlierRow === NEWCOMER) continue;
      const was = earlier[earlierRow]!;
      const now = values[codes[row]!]!;
      if (was !== now) this.count(was, now);
    }
  }

  private count(was: number, now: number): void {
    const { found, pair } = this;
    found.values = "changed";
    found.changed++;
    if (now === MISSING) found.emptied++;
    else if (was === MISSING) found.filled++;
    else if (pair.hasOneFloat && isRounding(was, now)) found.rounded++;
    if (!pair.tallies) return;

    const row = found.cells.get(was) ?? new Map<number, number>();
    const count = row.get(now) ?? 0;
    if (count === 0 && this.cellCount++ >= MAX_CELLS) return;
    found.cells.set(was, row.set(now, count + 1));
  }
}

/** A whole number that a float rounds, such as a long identifier, has become another number. */
const isRounding = (was: number, now: number): boolean =>
  Math.fround(was) === Math.fround(now) && !(Number.isInteger(was) && Number.isInteger(now));
