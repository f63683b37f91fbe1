import { cast } from "@/lib/core/dictionary/cast";
import type { Labels } from "@/lib/core/dictionary/stacked-labels";
import type { StataColumn } from "@/lib/formats/stata/column";

const SPACE = 0x20;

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
  private counts?: Int32Array;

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

  /** False if the entry is sure not to be blank, and not to start with one of the ASCII characters after its spaces. */
  mayStartWith(entry: number, first: string): boolean {
    const { stored } = this;
    if (stored.type !== "string") return this.labels !== null;
    const end = stored.starts[entry]! + stored.lengths[entry]!;
    let at = stored.starts[entry]!;
    while (at < end && stored.bytes[at]! <= SPACE) at++;
    if (at === end) return true;
    for (let i = 0; i < first.length; i++) if (stored.bytes[at] === first.charCodeAt(i)) return true;
    return false;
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
    return (this.counts ??= this.countRows());
  }

  private countRows(): Int32Array {
    const { codes } = this;
    const counts = new Int32Array(this.entries);
    if (this.entries === 1) return counts.fill(codes.length);
    for (let row = 0; row < codes.length; row++) counts[codes[row]!]!++;
    return counts;
  }
}
