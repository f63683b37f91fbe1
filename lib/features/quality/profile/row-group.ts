import { remembered } from "@/lib/base/collections";
import { withWeight } from "@/lib/features/quality/checks/groups";
import { readable, variableOf, type Operand, type Rows } from "@/lib/features/quality/checks/rows";
import type { Address } from "@/lib/formats/loop-memory";
import type { Column, Entries } from "./column";
import type { Codes, Mask, Masks, Tally } from "./masks";

type Side = { numbers: Float64Array; codes: Uint16Array };

/** Some thousands of rows of the file's variables. A variable that the file lacks reads as wholly missing. */
export class RowGroup {
  readonly rows: number;
  private readonly chosen = new Map<Rows | Column, Mask>();
  private weightByRow?: Address;

  constructor(
    readonly masks: Masks,
    readonly columns: ReadonlyMap<string, Column>,
  ) {
    this.rows = masks.rows;
  }

  count(rows: Rows): number {
    return this.masks.count(this.choose(rows));
  }

  weigh(rows: Rows): number {
    const mask = this.withWeight(rows);
    return mask === this.masks.nobody ? 0 : this.masks.sum(mask, this.weights());
  }

  /** Adds each of the rows that has a weight to the totals of its code. */
  addToTally(rows: Rows, codes: Codes, tally: Tally): void {
    const mask = this.withWeight(rows);
    if (mask !== this.masks.nobody) this.masks.addToTally(mask, this.weights(), codes, tally);
  }

  choose(rows: Rows): Mask {
    return remembered(this.chosen, rows, () => this.evaluate(rows));
  }

  filledIn(column: Column): Mask {
    return remembered(this.chosen, column, () => this.spread(column.filled, column));
  }

  /** NaN where missing. */
  numbersAt(rows: Uint16Array, variable: string): Float64Array {
    const column = this.columns.get(variable);
    return column ? numbersOf(rows, column.codes, column.numbers) : new Float64Array(rows.length).fill(NaN);
  }

  private spread(entries: Entries, { codes }: Column): Mask {
    return this.masks.spread(entries, () => this.masks.codes(codes));
  }

  withWeight(rows: Rows): Mask {
    return this.masks.both(this.choose(rows), this.choose(withWeight));
  }

  private weights(): Address {
    const { numbers, codes } = this.columns.get("weight")!;
    return (this.weightByRow ??= this.masks.values(numbers, this.masks.codes(codes)));
  }

  private evaluate(rows: Rows): Mask {
    const { masks } = this;
    switch (rows.kind) {
      case "pair":
        return this.byPair(rows.left, rows.right, rows.test);
      case "all":
        return rows.parts.reduce(
          (mask, part) => (mask === masks.nobody ? mask : masks.both(mask, this.choose(part))),
          masks.everyone,
        );
      case "any":
        return rows.parts.reduce((mask, part) => masks.either(mask, this.choose(part)), masks.nobody);
      case "not":
        return masks.not(this.choose(rows.part));
      default: {
        // Each entry is tested once, however many rows hold it.
        const column = this.columns.get(rows.variable);
        if (!column) return masks.nobody;
        const filled = this.filledIn(column);
        if (rows.kind === "filled" || filled === masks.nobody) return filled;
        const passing = column.passing(rows);
        return passing.count === column.filled.count ? filled : this.spread(passing, column);
      }
    }
  }

  private byPair(left: Operand, right: Operand, test: (left: number, right: number) => boolean): Mask {
    const { masks } = this;
    const known = masks.both(this.choose(readable(left)), this.choose(readable(right)));
    if (known === masks.nobody) return known;
    const [a, b] = [this.read(left), this.read(right)];
    if (a.numbers.length * b.numbers.length > masks.count(known))
      return masks.of(rowsPassing(masks.list(known), a, b, test));
    const codes = (): Codes => masks.pairCodes(masks.codes(a.codes), masks.codes(b.codes), b.numbers.length);
    return masks.spread(pairsPassing(a.numbers, b.numbers, test), codes);
  }

  private read(operand: Operand): Side {
    const column = this.columns.get(variableOf(operand))!;
    const { codes } = column;
    if (typeof operand === "string") return { codes, numbers: column.numbers };
    return { codes, numbers: new Float64Array(column.texts.map((text) => (text === "" ? NaN : operand.read(text)))) };
  }
}

function numbersOf(rows: Uint16Array, codes: Uint16Array, numbers: Float64Array): Float64Array {
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = numbers[codes[rows[i]!]!]!;
  return values;
}

function pairsPassing(a: Float64Array, b: Float64Array, test: (a: number, b: number) => boolean): Entries {
  const chosen = new Uint8Array(a.length * b.length);
  let count = 0;
  for (let i = 0; i < a.length; i++) {
    if (Number.isNaN(a[i])) continue;
    for (let j = 0; j < b.length; j++)
      if (!Number.isNaN(b[j]) && test(a[i]!, b[j]!)) count += chosen[i * b.length + j] = 1;
  }
  return { chosen, count };
}

/** Writes over `rows`. */
function rowsPassing(rows: Uint16Array, a: Side, b: Side, test: (a: number, b: number) => boolean): Uint16Array {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    if (test(a.numbers[a.codes[row]!]!, b.numbers[b.codes[row]!]!)) rows[count++] = row;
  }
  return rows.subarray(0, count);
}
