import { variableOf, type Operand, type Rows } from "@/lib/checks/rows";
import type { Column } from "./column";

/** One bit a row, so that `all`, `any` and `not` take 32 rows at a step. Never changed once it is made. */
type Mask = Int32Array;

export const isChosen = (mask: Mask, row: number): boolean => ((mask[row >>> 5]! >>> (row & 31)) & 1) === 1;

/** Some thousands of rows of the file's GLD variables. A variable that the file lacks reads as wholly missing. */
export class RowGroup {
  /** One a row. Zero where the weight is missing or negative. */
  readonly weights: Float64Array;
  private readonly masks = new Map<Rows | string, Mask>();
  private readonly nobody: Mask;
  private readonly everyone: Mask;

  constructor(
    readonly rows: number,
    readonly columns: ReadonlyMap<string, Column>,
  ) {
    this.nobody = new Int32Array(Math.ceil(rows / 32));
    this.everyone = this.nobody.map((_, word) => -1 >>> Math.max(0, 32 * (word + 1) - rows));
    this.weights = this.values("weight");
    for (let row = 0; row < rows; row++) if (!(this.weights[row]! > 0)) this.weights[row] = 0;
  }

  /** One a row. NaN where missing. */
  values(variable: string): Float64Array {
    const values = new Float64Array(this.rows);
    const column = this.columns.get(variable);
    if (!column) return values.fill(NaN);
    const { codes, numbers } = column;
    for (let row = 0; row < values.length; row++) values[row] = numbers[codes[row]!]!;
    return values;
  }

  choose(rows: Rows): Mask {
    const key = rows.kind === "filled" ? rows.variable : rows;
    let mask = this.masks.get(key);
    if (!mask) this.masks.set(key, (mask = this.evaluate(rows)));
    return mask;
  }

  /** Adds the chosen rows and their weights to a running total. */
  addTo(total: { rows: number; weight: number }, rows: Rows): void {
    const mask = this.choose(rows);
    if (mask === this.nobody) return;
    const { weights } = this;
    let count = 0;
    let weight = 0;
    for (let word = 0; word < mask.length; word++) {
      for (let bits = mask[word]!; bits !== 0; bits &= bits - 1) {
        weight += weights[32 * word + 31 - Math.clz32(bits & -bits)]!;
        count++;
      }
    }
    total.rows += count;
    total.weight += weight;
  }

  private evaluate(rows: Rows): Mask {
    switch (rows.kind) {
      case "filled":
        return this.byEntry(rows.variable, () => true);
      case "number":
        return this.byEntry(rows.variable, ({ numbers }, i) => !Number.isNaN(numbers[i]) && rows.test(numbers[i]!));
      case "text":
        return this.byEntry(rows.variable, ({ texts }, i) => rows.test(texts[i]!));
      case "pair":
        return this.byPair(rows.left, rows.right, rows.test);
      case "all":
        return rows.parts.reduce((mask, part) => this.both(mask, part), this.everyone);
      case "any":
        return rows.parts.reduce((mask, part) => this.either(mask, part), this.nobody);
      case "not":
        return this.complement(this.choose(rows.part));
    }
  }

  // Most variables of a survey are empty and most faults never occur, so `nobody` and `everyone` are worth shortcuts.

  private both(mask: Mask, rows: Rows): Mask {
    if (mask === this.nobody) return mask;
    const other = this.choose(rows);
    if (mask === this.everyone || other === this.nobody) return other;
    const result = new Int32Array(mask.length);
    for (let word = 0; word < mask.length; word++) result[word] = mask[word]! & other[word]!;
    return result;
  }

  private either(mask: Mask, rows: Rows): Mask {
    const other = this.choose(rows);
    if (mask === this.nobody) return other;
    if (other === this.nobody) return mask;
    const result = new Int32Array(mask.length);
    for (let word = 0; word < mask.length; word++) result[word] = mask[word]! | other[word]!;
    return result;
  }

  private complement(mask: Mask): Mask {
    const result = new Int32Array(mask.length);
    for (let word = 0; word < mask.length; word++) result[word] = ~mask[word]! & this.everyone[word]!;
    return result;
  }

  /** Tests each filled entry once, however many rows hold it. */
  private byEntry(variable: string, test: (column: Column, entry: number) => boolean): Mask {
    const column = this.columns.get(variable);
    if (!column) return this.nobody;
    const passes = new Uint8Array(column.entries);
    let passing = 0;
    for (let i = 0; i < passes.length; i++) passing += passes[i] = column.isFilled(i) && test(column, i) ? 1 : 0;
    if (passing === 0) return this.nobody;
    return passing === passes.length ? this.everyone : spread(passes, column.codes);
  }

  private byPair(left: Operand, right: Operand, test: (left: number, right: number) => boolean): Mask {
    const [a, b] = [this.read(left), this.read(right)];
    if (!a || !b) return this.nobody;
    const mask = new Int32Array(this.nobody.length);
    for (let row = 0; row < this.rows; row++) {
      const x = a.numbers[a.codes[row]!]!;
      const y = b.numbers[b.codes[row]!]!;
      if (!Number.isNaN(x) && !Number.isNaN(y) && test(x, y)) mask[row >>> 5]! |= 1 << (row & 31);
    }
    return mask;
  }

  /** Null when there is no value to read. */
  private read(operand: Operand): { codes: Uint16Array; numbers: Float64Array } | null {
    const column = this.columns.get(variableOf(operand));
    if (!column || (column.entries === 1 && !column.isFilled(0))) return null;
    const { codes } = column;
    if (typeof operand === "string") return { codes, numbers: column.numbers };
    return { codes, numbers: new Float64Array(column.texts.map((text) => (text === "" ? NaN : operand.read(text)))) };
  }
}

/** From a bit for each entry to a bit for each row. */
function spread(passes: Uint8Array, codes: Uint16Array): Mask {
  const mask = new Int32Array(Math.ceil(codes.length / 32));
  for (let word = 0, row = 0; word < mask.length; word++) {
    let bits = 0;
    for (const end = Math.min(row + 32, codes.length); row < end; row++) bits |= passes[codes[row]!]! << (row & 31);
    mask[word] = bits;
  }
  return mask;
}
