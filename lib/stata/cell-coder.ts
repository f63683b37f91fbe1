// The one pass over every cell of a file. It knows nothing of types, byte order or missing values: it only tells
// equal cells from different ones. There is a loop for each width, so that each stays small and is compiled for it.

/** The different cells of one variable in one row group, `stride` bytes apart, and which of them each row holds. */
export type Cells = { codes: Uint16Array; count: number; bytes: Buffer; stride: number };

/** Rows as they lie in the file, with three spare bytes at the end because cells are read in whole words. */
export type Block = { bytes: Uint8Array; view: DataView; rowWidth: number; rows: number };

/** Past this many different cells a variable is an identifier or an amount, and searching for repeats does not pay. */
const MAX_SEARCHED = 8192;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

export abstract class CellCoder {
  protected count = 0;
  protected readonly codes: Uint16Array;
  /** Sized for the worst case; pages that are never written take no memory. */
  protected readonly words: Int32Array;

  constructor(
    protected readonly offset: number,
    protected readonly wordsPerCell: number,
    capacity: number,
  ) {
    this.codes = new Uint16Array(capacity);
    this.words = new Int32Array(capacity * wordsPerCell);
  }

  /** Codes the block's cells as the rows from `firstRow` of the group. */
  abstract scan(block: Block, firstRow: number): void;

  protected abstract forget(): void;

  /** Ends the row group. The result is valid until the next scan. */
  take(rows: number): Cells {
    const { count, codes, words, wordsPerCell } = this;
    this.count = 0;
    this.forget();
    return { codes: codes.subarray(0, rows), count, bytes: Buffer.from(words.buffer), stride: 4 * wordsPerCell };
  }
}

/** `capacity` is the most rows in a group, below 65,536. */
export function cellCoder(offset: number, width: number, capacity: number): CellCoder {
  if (width === 1) return new ByteCoder(offset, 1, capacity);
  return width <= 4 ? new WordCoder(offset, width, capacity) : new WideCoder(offset, width, capacity);
}

/** A byte is its own index, so there is nothing to hash or compare. */
class ByteCoder extends CellCoder {
  private readonly codeOf = new Int16Array(256).fill(-1);

  scan({ bytes, rowWidth, rows }: Block, firstRow: number): void {
    const { codes, codeOf } = this;
    for (let row = firstRow, end = firstRow + rows, at = this.offset; row < end; row++, at += rowWidth) {
      const cell = bytes[at]!;
      let code = codeOf[cell]!;
      if (code < 0) {
        code = codeOf[cell] = this.count++;
        this.words[code] = cell;
      }
      codes[row] = code;
    }
  }

  protected forget(): void {
    this.codeOf.fill(-1);
  }
}

/** Open addressing, at most half full. A slot holds a code plus one. */
abstract class HashingCoder extends CellCoder {
  protected readonly slots: Uint16Array;
  protected readonly shift: number;
  /** Keeps the part of a cell's last word that belongs to it. */
  protected readonly lastMask: number;

  constructor(offset: number, width: number, capacity: number) {
    super(offset, Math.ceil(width / 4), capacity);
    const bits = Math.ceil(Math.log2(2 * Math.min(capacity, MAX_SEARCHED)));
    this.slots = new Uint16Array(1 << bits);
    this.shift = 32 - bits;
    this.lastMask = (-1 >>> (8 * (4 * this.wordsPerCell - width))) | 0;
  }

  protected forget(): void {
    this.slots.fill(0);
  }
}

/** Cells of two to four bytes are one integer. */
class WordCoder extends HashingCoder {
  scan({ view, rowWidth, rows }: Block, firstRow: number): void {
    const { codes, lastMask } = this;
    // Surveys are sorted by place and household, so a cell is most often the same as the one above it.
    let code = firstRow > 0 ? codes[firstRow - 1]! : this.codeOf(view.getInt32(this.offset, true) & lastMask);
    let above = this.words[code]!;
    for (let row = firstRow, end = firstRow + rows, at = this.offset; row < end; row++, at += rowWidth) {
      const cell = view.getInt32(at, true) & lastMask;
      if (cell !== above) {
        above = cell;
        code = this.codeOf(cell);
      }
      codes[row] = code;
    }
  }

  private codeOf(cell: number): number {
    const { words, slots } = this;
    if (this.count < MAX_SEARCHED) {
      let slot = Math.imul(cell, GOLDEN_RATIO) >>> this.shift;
      for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
        const code = slots[slot]! - 1;
        if (words[code] === cell) return code;
      }
      slots[slot] = this.count + 1;
    }
    words[this.count] = cell;
    return this.count++;
  }
}

/** Doubles and longer strings are compared a word at a time. */
class WideCoder extends HashingCoder {
  scan({ view, rowWidth, rows }: Block, firstRow: number): void {
    const { codes } = this;
    let code = firstRow > 0 ? codes[firstRow - 1]! : this.codeOf(view, this.offset);
    for (let row = firstRow, end = firstRow + rows, at = this.offset; row < end; row++, at += rowWidth) {
      if (!this.holds(code, view, at)) code = this.codeOf(view, at);
      codes[row] = code;
    }
  }

  private holds(code: number, view: DataView, at: number): boolean {
    const { words, wordsPerCell } = this;
    let word = code * wordsPerCell;
    for (const last = word + wordsPerCell - 1; word < last; word++, at += 4) {
      if (words[word] !== view.getInt32(at, true)) return false;
    }
    return words[word] === (view.getInt32(at, true) & this.lastMask);
  }

  private codeOf(view: DataView, at: number): number {
    const { words, wordsPerCell, slots } = this;
    // The cell is copied to the next free place as it is hashed, and stays there if it turns out to be new.
    let hash = 0;
    for (let i = 0, word = this.count * wordsPerCell; i < wordsPerCell; i++, word++) {
      const part = view.getInt32(at + 4 * i, true) & (i === wordsPerCell - 1 ? this.lastMask : -1);
      words[word] = part;
      hash = Math.imul(hash ^ (hash >>> 15) ^ part, GOLDEN_RATIO);
    }
    if (this.count < MAX_SEARCHED) {
      let slot = hash >>> this.shift;
      for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
        const code = slots[slot]! - 1;
        if (this.holds(code, view, at)) return code;
      }
      slots[slot] = this.count + 1;
    }
    return this.count++;
  }
}
