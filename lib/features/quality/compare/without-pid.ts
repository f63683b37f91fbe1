import { Column } from "@/lib/features/quality/profile/column";
import { hashesOf, scramble } from "./hashes";
import { sides, type Pair, type Side } from "./pair";
import { nothingFound, type Found } from "./person-by-person";
import type { Table } from "./table";

// Sums of hashes do not depend on the order of the rows. The earlier file adds to each and the later one subtracts.

const SIGNS = { before: 1, after: -1 };
const BUCKETS = 1024;

/** Compares each variable's values as a whole, and then the rows as a whole, which shows values that were swapped. */
export async function compareWithoutPid(
  tables: Record<Side, Table>,
  pairs: readonly Pair[],
): Promise<{ found: Found[]; isShuffled: boolean }> {
  const bags = await fillBags(tables, pairs);
  const sameRows = tables.before.rows === tables.after.rows;
  const found = bags.map((bag): Found => {
    if (bag.isConstant) return nothingFound();
    const changed = sameRows && !isZero(bag.sum) ? Math.max(1, bag.leastChanged()) : bag.leastChanged();
    return { ...nothingFound(), values: changed > 0 ? "changed" : "unknown", changed };
  });
  const alike = pairs.flatMap((pair, i) => (found[i]!.values === "unknown" ? { pair, result: found[i]! } : []));
  if (!sameRows || alike.length === 0) return { found, isShuffled: false };

  const { whole, without } = await sumRows(
    tables,
    alike.map(({ pair }) => pair),
  );
  if (!isZero(whole)) {
    const moved = alike.filter((_, i) => isZero(without[i]!));
    for (const { result } of moved) result.values = "moved";
    return { found, isShuffled: moved.length === 0 };
  }
  // Where another answer has changed too, equal rows in the rest do not show that each person kept their own.
  const isAnswer = (pair: Pair, i: number): boolean => bags[i]!.varies && pair.definition?.name !== "pid";
  if (!pairs.some((pair, i) => found[i]!.values === "changed" && isAnswer(pair, i)))
    for (const { result } of alike) result.values = "same";
  return { found, isShuffled: false };
}

const isZero = (sum: Int32Array): boolean => sum[0] === 0 && sum[1] === 0;

/** One variable's values, without their order. */
class Bag {
  readonly sum = new Int32Array(2);
  /** Within one of the files. */
  varies = false;
  private readonly first: Partial<Record<Side, number>> = {};
  private readonly buckets = new Int32Array(BUCKETS);

  get isConstant(): boolean {
    return !this.varies && this.first.before === this.first.after;
  }

  add(side: Side, values: Float64Array, rowsByEntry: Int32Array): void {
    const hashes = hashesOf(values, 0);
    const first = (this.first[side] ??= values[0]);
    for (let entry = 0; entry < values.length; entry++) {
      const rows = SIGNS[side] * rowsByEntry[entry]!;
      this.sum[0]! += Math.imul(rows, hashes[2 * entry]!);
      this.sum[1]! += Math.imul(rows, hashes[2 * entry + 1]!);
      this.buckets[hashes[2 * entry]! & (BUCKETS - 1)]! += rows;
      if (values[entry] !== first) this.varies = true;
    }
  }

  /** Rows that only came, or only went, do not count. */
  leastChanged(): number {
    const total = (sign: number): number => this.buckets.reduce((sum, rows) => sum + Math.max(0, sign * rows), 0);
    return Math.min(total(1), total(-1));
  }
}

async function fillBags(tables: Record<Side, Table>, pairs: readonly Pair[]): Promise<Bag[]> {
  const bags = pairs.map(() => new Bag());
  for (const side of pairs.length > 0 ? sides : []) {
    for await (const columns of tables[side].read(pairs.map((pair) => pair[side]))) {
      for (const [i, column] of columns.entries()) {
        const values = pairs[i]!.valuesOf(side, column);
        pairs[i]!.tally(side, column, values);
        bags[i]!.add(side, values, new Column(column).rowsByEntry());
      }
    }
  }
  return bags;
}

/** Over the whole rows, and over the rows without each variable in turn. */
async function sumRows(
  tables: Record<Side, Table>,
  pairs: readonly Pair[],
): Promise<{ whole: Int32Array; without: Int32Array[] }> {
  const whole = new Int32Array(2);
  const without = pairs.map(() => new Int32Array(2));
  for (const side of sides) {
    for await (const columns of tables[side].read(pairs.map((pair) => pair[side]))) {
      const hashes = columns.map((column, i) => hashesOf(pairs[i]!.valuesOf(side, column), i));
      const rows = new Int32Array(2 * columns[0]!.codes.length);
      for (const [i, { codes }] of columns.entries()) addToRows(rows, hashes[i]!, codes);
      addRows(whole, SIGNS[side], rows, new Int32Array(2), new Uint16Array(rows.length / 2));
      for (const [i, { codes }] of columns.entries()) addRows(without[i]!, SIGNS[side], rows, hashes[i]!, codes);
    }
  }
  return { whole, without };
}

function addToRows(rows: Int32Array, hashes: Int32Array, codes: Uint16Array): void {
  for (let row = 0; row < codes.length; row++) {
    rows[2 * row]! += hashes[2 * codes[row]!]!;
    rows[2 * row + 1]! += hashes[2 * codes[row]! + 1]!;
  }
}

/** `leftOut` and `codes` give the part of each row's hash that is to be taken out of it first. */
function addRows(sum: Int32Array, sign: number, rows: Int32Array, leftOut: Int32Array, codes: Uint16Array): void {
  for (let row = 0; row < codes.length; row++) {
    sum[0]! += sign * scramble((rows[2 * row]! - leftOut[2 * codes[row]!]!) | 0);
    sum[1]! += sign * scramble((rows[2 * row + 1]! - leftOut[2 * codes[row]! + 1]!) | 0);
  }
}
