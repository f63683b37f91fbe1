import { readable, variableOf, type Operand, type Rows } from "@/lib/features/quality/checks/rows";
import type { Column } from "./column";
import {
  countChosen,
  difference,
  emptyMask,
  fullMask,
  intersection,
  narrowed,
  spread,
  sumChosen,
  union,
  type Mask,
} from "./masks";

/** Up to this many entries, it pays to notice that two tests choose the same ones. */
const FEW_ENTRIES = 30;

/** Some thousands of rows of the file's variables. A variable that the file lacks reads as wholly missing. */
export class RowGroup {
  /** One a row. Zero where the weight is missing or negative. */
  readonly weights: Float64Array;
  private readonly masks = new Map<Rows | string, Mask>();
  // Many variables are empty and many tests pass everywhere, so these two are shared and recognized.
  private readonly nobody: Mask;
  private readonly everyone: Mask;

  constructor(
    readonly rows: number,
    readonly columns: ReadonlyMap<string, Column>,
  ) {
    this.nobody = emptyMask(rows);
    this.everyone = fullMask(rows);
    const weights = (this.weights = this.values("weight"));
    for (let row = 0; row < rows; row++) if (!(weights[row]! > 0)) weights[row] = 0;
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

  count(rows: Rows): number {
    return countChosen(this.choose(rows));
  }

  weigh(rows: Rows): number {
    return sumChosen(this.choose(rows), this.weights);
  }

  choose(rows: Rows): Mask {
    return this.remembered(rows.kind === "filled" ? rows.variable : rows, () => this.evaluate(rows));
  }

  private remembered(key: Rows | string, make: () => Mask): Mask {
    let mask = this.masks.get(key);
    if (!mask) this.masks.set(key, (mask = make()));
    return mask;
  }

  private evaluate(rows: Rows): Mask {
    switch (rows.kind) {
      case "filled":
        return this.byEntry(rows.variable, () => true);
      case "number":
        return this.byEntry(rows.variable, ({ numbers }, i) => !Number.isNaN(numbers[i]) && rows.test(numbers[i]!));
      case "text":
        return this.byEntry(rows.variable, ({ texts }, i) => rows.test(texts[i]!));
      case "start":
        return this.byEntry(rows.variable, (column, i) => {
          if (!column.mayStartWith(i, rows.first)) return false;
          const text = column.text(i).trim();
          return (text === "" || rows.first.includes(text[0]!)) && rows.test(text);
        });
      case "pair":
        return this.byPair(rows.left, rows.right, rows.test);
      case "all":
        return rows.parts.reduce((mask, part) => this.both(mask, part), this.everyone);
      case "any":
        return rows.parts.reduce((mask, part) => this.either(mask, part), this.nobody);
      case "not":
        return difference(this.everyone, this.choose(rows.part));
    }
  }

  private both(mask: Mask, rows: Rows): Mask {
    if (mask === this.nobody) return mask;
    const other = this.choose(rows);
    return mask === this.everyone || other === this.nobody ? other : intersection(mask, other);
  }

  private either(mask: Mask, rows: Rows): Mask {
    const other = this.choose(rows);
    if (other === this.nobody) return mask;
    return mask === this.nobody ? other : union(mask, other);
  }

  /** Tests each filled entry once, however many rows hold it. */
  private byEntry(variable: string, test: (column: Column, entry: number) => boolean): Mask {
    const column = this.columns.get(variable);
    if (!column) return this.nobody;
    const passes = new Uint8Array(column.entries);
    let [passing, failing] = [0, 0];
    for (let entry = 0; entry < passes.length; entry++) {
      if (!column.isFilled(entry)) continue;
      if (test(column, entry)) passing += passes[entry] = 1;
      else failing++;
    }
    if (passing === 0) return this.nobody;
    if (passing === passes.length) return this.everyone;

    const make = (): Mask => spread(passes, column.codes);
    if (failing === 0) return this.remembered(variable, make);
    return passes.length <= FEW_ENTRIES ? this.remembered(`${variable} ${passes.join("")}`, make) : make();
  }

  private byPair(left: Operand, right: Operand, test: (left: number, right: number) => boolean): Mask {
    const known = this.both(this.choose(readable(left)), readable(right));
    if (known === this.nobody) return known;
    const [a, b] = [this.read(left), this.read(right)];
    return narrowed(known, (row) => test(a.numbers[a.codes[row]!]!, b.numbers[b.codes[row]!]!));
  }

  private read(operand: Operand): Pick<Column, "codes" | "numbers"> {
    const column = this.columns.get(variableOf(operand))!;
    const { codes } = column;
    if (typeof operand === "string") return { codes, numbers: column.numbers };
    return { codes, numbers: new Float64Array(column.texts.map((text) => (text === "" ? NaN : operand.read(text)))) };
  }
}
