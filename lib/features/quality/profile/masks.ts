import { LoopMemory, type Address } from "@/lib/formats/loop-memory";
import type { Entries } from "./column";

/** A choice of rows, one bit each, so that choices combine 128 rows at a step. A mask is never changed. */
export type Mask = Address;

/** Each row's code, in 16 bits. */
export type Codes = Address;

/** For each code, how many rows it has, and the sum of their weights. */
export type Tally = { rows: Float64Array; weights: Float64Array };

// A row group is profiled in one synchronous step, so one memory serves the whole thread.
const memory = new LoopMemory(32 << 20);
const { loops } = memory;

/** How many rows hold each entry. */
export const countCodes = (codes: Uint16Array, entries: number): Int32Array =>
  memory.briefly(() => {
    const counts = memory.reserve(16 * entries);
    loops.countCodes(memory.put(codes), codes.length, entries, counts);
    return memory.view(Int32Array, counts, entries).slice();
  });

/** The work on every row of one row group, by `lib/loops`. Making one ends the life of the one before. */
export class Masks {
  // Many variables are empty and many tests pass everywhere, so these two are shared and recognized.
  readonly nobody: Mask;
  readonly everyone: Mask;
  private readonly bytes: number;
  private readonly copies = new Map<Uint16Array, Codes>();

  constructor(readonly rows: number) {
    memory.clear();
    this.bytes = 16 * Math.ceil(rows / 128);
    this.nobody = memory.zeros(this.bytes);
    this.everyone = this.made((mask) => loops.fillMask(mask, this.bytes, rows));
  }

  both(a: Mask, b: Mask): Mask {
    if (a === this.nobody || b === this.everyone) return a;
    if (b === this.nobody || a === this.everyone) return b;
    return this.made((mask) => loops.intersect(a, b, this.bytes, mask));
  }

  either(a: Mask, b: Mask): Mask {
    if (a === this.everyone || b === this.nobody) return a;
    if (b === this.everyone || a === this.nobody) return b;
    return this.made((mask) => loops.unite(a, b, this.bytes, mask));
  }

  not(a: Mask): Mask {
    if (a === this.nobody) return this.everyone;
    return a === this.everyone ? this.nobody : this.made((mask) => loops.subtract(this.everyone, a, this.bytes, mask));
  }

  /** The rows that hold these entries. */
  spread({ chosen, count }: Entries, codesOf: () => Codes): Mask {
    if (count === 0) return this.nobody;
    if (count === chosen.length) return this.everyone;
    const [codes, mask] = [codesOf(), memory.reserve(this.bytes)];
    memory.briefly(() => loops.spread(memory.put(chosen), chosen.length, codes, this.rows, this.bytes, mask));
    return mask;
  }

  of(rows: Uint16Array): Mask {
    const mask = memory.zeros(this.bytes);
    const bits = memory.view(Uint8Array, mask, this.bytes);
    for (let i = 0; i < rows.length; i++) bits[rows[i]! >>> 3]! |= 1 << (rows[i]! & 7);
    return mask;
  }

  count(mask: Mask): number {
    return mask === this.nobody ? 0 : loops.countChosen(mask, this.bytes);
  }

  list(mask: Mask): Uint16Array {
    return memory.briefly(() => {
      const rows = memory.reserve(2 * this.rows);
      return memory.view(Uint16Array, rows, loops.listChosen(mask, this.bytes, rows)).slice();
    });
  }

  /** Bit `row % 8` of byte `row / 8`. Valid until the next call. */
  bits(mask: Mask): Uint8Array {
    return memory.view(Uint8Array, mask, this.bytes);
  }

  sum(mask: Mask, values: Address): number {
    return loops.sumChosen(mask, this.bytes, values);
  }

  addToTally(mask: Mask, weights: Address, codes: Codes, tally: Tally): void {
    if (mask === this.nobody) return;
    memory.briefly(() => {
      const [counts, sums] = [memory.put(tally.rows), memory.put(tally.weights)];
      loops.tallyChosen(mask, this.bytes, weights, codes, counts, sums);
      tally.rows.set(memory.view(Float64Array, counts, tally.rows.length));
      tally.weights.set(memory.view(Float64Array, sums, tally.weights.length));
    });
  }

  codes(codes: Uint16Array): Codes {
    if (!this.copies.has(codes)) this.copies.set(codes, memory.put(codes));
    return this.copies.get(codes)!;
  }

  /** Each row's code is the sum of the amounts of the masks that choose it. */
  codesFrom(parts: readonly { mask: Mask; amount: number }[]): { at: Codes; codes: Uint16Array } {
    const at = memory.zeros(2 * this.rows);
    for (const { mask, amount } of parts) loops.addToChosen(mask, this.rows, amount, at);
    return { at, codes: memory.view(Uint16Array, at, this.rows).slice() };
  }

  /** `left * rightEntries + right` */
  pairCodes(left: Codes, right: Codes, rightEntries: number): Codes {
    const codes = memory.reserve(2 * this.rows);
    loops.pairCodes(left, right, rightEntries, this.rows, codes);
    return codes;
  }

  /** A number for each row. */
  values(numbers: Float64Array, codes: Codes): Address {
    const values = memory.reserve(8 * this.rows);
    memory.briefly(() => loops.lookUp(memory.put(numbers), codes, this.rows, values));
    return values;
  }

  private made(make: (mask: Mask) => void): Mask {
    const mask = memory.reserve(this.bytes);
    make(mask);
    return mask;
  }
}
