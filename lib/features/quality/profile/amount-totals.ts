import { LoopMemory } from "@/lib/formats/loop-memory";

function roundNumbers(): Float64Array {
  const positive: number[] = [];
  for (let power = -6; power <= 15; power++) {
    // A tenth is not exact, so small numbers come from dividing.
    const [times, over] = [Number(`1e${Math.max(power, 0)}`), Number(`1e${Math.max(-power, 0)}`)];
    if (power === 1) for (let whole = 1000; whole < 10_000; whole++) positive.push(whole);
    else for (let digits = 100; digits < 1000; digits++) positive.push((digits * times) / over);
  }
  return new Float64Array(
    positive
      .map((number) => -number)
      .reverse()
      .concat(0, positive),
  );
}

/** What a percentile is rounded to, in order: three digits, or four from 1,000 to 9,999, so that years stay whole. */
export const ROUND_NUMBERS = roundNumbers();

const memory = new LoopMemory();
const { loops } = memory;
const scale = [memory.put(ROUND_NUMBERS), ROUND_NUMBERS.length, memory.reserve(loops.HINT_BYTES.value)] as const;
const tally = memory.reserve(4 * (2 * ROUND_NUMBERS.length + 1));

/** Twice the place of a round number. The odd cells hold what lies between two of them. */
export const cellOf = (value: number): number => loops.placeOn(...scale, value);

type Extreme = { value: number; rows: number };
export type Totals = { rows: number; sum: number; sumOfSizes: number; lowest: Extreme; highest: Extreme };

/** What is kept of one variable's numbers, by `lib/loops/amounts.ts`. */
export class AmountTotals {
  /** Each cell that holds a number, followed by its rows. */
  private cells = new Int32Array();
  private readonly sums = Float64Array.of(0, 0, 0, Infinity, 0, -Infinity, 0);

  /** Each entry of a column, and its rows. */
  add(numbers: Float64Array, rowsByEntry: Int32Array): void {
    const { sums, cells } = this;
    memory.briefly(() => {
      const entries = [memory.put(numbers), memory.put(rowsByEntry), numbers.length] as const;
      const [totals, list] = [memory.put(sums), memory.put(cells)];
      // For the list to grow into.
      memory.reserve(8 * numbers.length);
      loops.addToTotals(...entries, totals);
      sums.set(memory.view(Float64Array, totals, sums.length));
      const count = loops.countByPlace(...entries, ...scale, tally, list, cells.length / 2);
      this.cells = memory.view(Int32Array, list, 2 * count).slice();
    });
  }

  rowsByCell(): Map<number, number> {
    const rows = new Map<number, number>();
    for (let i = 0; i < this.cells.length; i += 2) rows.set(this.cells[i]!, this.cells[i + 1]!);
    return rows;
  }

  totals(): Totals {
    const [rows = 0, sum = 0, sumOfSizes = 0, lowest = 0, lowestRows = 0, highest = 0, highestRows = 0] = this.sums;
    return {
      rows,
      sum,
      sumOfSizes,
      lowest: { value: lowest, rows: lowestRows },
      highest: { value: highest, rows: highestRows },
    };
  }
}
