import { cast } from "@/lib/core/dictionary/cast";
import type { Labels } from "@/lib/core/dictionary/stacked-labels";
import type { Rows } from "@/lib/features/quality/checks/rows";
import type { StataColumn } from "@/lib/formats/stata/column";
import { countCodes } from "./masks";

/** By a text's first byte: ASCII that is neither a letter nor a digit. */
const MAY_BE_SIGN = new Uint8Array(256).map((_, byte) => Number(byte < 128 && !/\w/.test(String.fromCharCode(byte))));

/** Some of a column's entries: 1 for each that is chosen, and how many are. */
export type Entries = { chosen: Uint8Array; count: number };

/** Where each entry's bytes are, whether it is a number or a text. A missing one has no length. */
type EntryBytes = { bytes: Uint8Array; starts: Int32Array; lengths: Int32Array };

/**
 * One variable over one row group: its entries, and for each row the number of its entry.
 * Entries can be read as numbers or as texts however they are stored, by the casts that fill the stacks.
 */
export class Column {
  readonly codes: Uint16Array;
  readonly entries: number;
  private asNumbers?: Float64Array;
  private asTexts?: string[];
  private filledEntries?: Entries;
  private counts?: Int32Array;
  private starters?: number[];

  /** `labels` are those that the stack takes in place of numbers. */
  constructor(
    readonly stored: StataColumn,
    private readonly labels: Labels | null = null,
  ) {
    this.codes = stored.codes;
    this.entries = stored.type === "string" ? stored.lengths.length : stored.numbers.length;
  }

  isFilled(entry: number): boolean {
    const { stored } = this;
    return stored.type === "string" ? stored.lengths[entry]! > 0 : !Number.isNaN(stored.numbers[entry]);
  }

  get filled(): Entries {
    const { stored } = this;
    return (this.filledEntries ??=
      stored.type === "string" ? notEmpty(stored.lengths) : inRange(stored.numbers, -Infinity, Infinity));
  }

  between(min: number, max: number): Entries {
    const takesAll = min === -Infinity && max === Infinity && this.stored.type !== "string";
    return takesAll ? this.filled : inRange(this.numbers, min, max);
  }

  /** They are all filled. */
  passing(rows: Extract<Rows, { kind: "range" | "number" | "text" | "start" }>): Entries {
    switch (rows.kind) {
      case "range":
        return this.between(rows.min, rows.max);
      case "number":
        return passing(this.numbers, rows.test);
      case "text":
        return passing(this.texts, rows.test);
      case "start": {
        const entries = { chosen: new Uint8Array(this.entries), count: 0 };
        for (const entry of this.signStarters()) {
          const text = this.text(entry).trim();
          entries.count += entries.chosen[entry] = Number(
            (text === "" || rows.first.includes(text[0]!)) && rows.test(text),
          );
        }
        return entries;
      }
    }
  }

  /** NaN where missing, or not a number. */
  get numbers(): Float64Array {
    if (this.stored.type !== "string") return this.stored.numbers;
    return (this.asNumbers ??= Float64Array.from(this.texts, (text) => {
      const number = cast(text, "double");
      return typeof number === "number" ? number : NaN;
    }));
  }

  /** Empty where missing. */
  get texts(): string[] {
    return (this.asTexts ??= Array.from({ length: this.entries }, (_, entry) => this.text(entry)));
  }

  text(entry: number): string {
    const { stored } = this;
    if (!this.isFilled(entry)) return "";
    if (stored.type !== "string") {
      const number = stored.numbers[entry]!;
      return this.labels?.[number] ?? String(cast(number, "string", stored.type === "float"));
    }
    const start = stored.starts[entry]!;
    return stored.bytes.toString("utf8", start, start + stored.lengths[entry]!);
  }

  /** The filled entries that may be blank, or start with a sign after their spaces. */
  private signStarters(): number[] {
    const { stored } = this;
    if (stored.type === "string") return (this.starters ??= startingWithSign(stored));
    return this.labels ? [...stored.numbers.keys()].filter((entry) => this.isFilled(entry)) : [];
  }

  /** For telling identifiers apart without making a string of each. */
  entryBytes(): EntryBytes {
    if (this.stored.type === "string") return this.stored;
    // Adding zero turns -0 into 0.
    const numbers = this.stored.numbers.map((number) => number + 0);
    const starts = new Int32Array(this.entries).map((_, entry) => 8 * entry);
    return { bytes: new Uint8Array(numbers.buffer), starts, lengths: starts.map((_, i) => (this.isFilled(i) ? 8 : 0)) };
  }

  /** How many rows hold each entry. */
  rowsByEntry(): Int32Array {
    const { codes, entries } = this;
    return (this.counts ??= entries === 1 ? Int32Array.of(codes.length) : countCodes(codes, entries));
  }
}

function passing<Value extends number | string>(values: ArrayLike<Value>, test: (value: Value) => boolean): Entries {
  const chosen = new Uint8Array(values.length);
  let count = 0;
  for (let i = 0; i < chosen.length; i++) {
    const value = values[i]!;
    if (value !== "" && !Number.isNaN(value) && test(value)) count += chosen[i] = 1;
  }
  return { chosen, count };
}

// These run over every different identifier and amount, so each is a small loop of its own.

function notEmpty(lengths: Int32Array): Entries {
  const chosen = new Uint8Array(lengths.length);
  let count = 0;
  for (let i = 0; i < chosen.length; i++) if (lengths[i]! > 0) count += chosen[i] = 1;
  return { chosen, count };
}

function inRange(numbers: Float64Array, min: number, max: number): Entries {
  const chosen = new Uint8Array(numbers.length);
  let count = 0;
  for (let i = 0; i < chosen.length; i++) if (numbers[i]! >= min && numbers[i]! <= max) count += chosen[i] = 1;
  return { chosen, count };
}

function startingWithSign({ bytes, starts, lengths }: EntryBytes): number[] {
  const entries: number[] = [];
  for (let entry = 0; entry < starts.length; entry++)
    if (lengths[entry]! > 0 && MAY_BE_SIGN[bytes[starts[entry]!]!]) entries.push(entry);
  return entries;
}
