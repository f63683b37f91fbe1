// The one pass over every cell of a file. It knows nothing of types, byte order or missing values: it only tells
// equal cells from different ones. There is a loop for each width, so that each stays small and is compiled for it.
// The hottest take several rows a turn, because V8 checks every array again at each turn, which costs more than a cell.

/** The different cells of one variable in one row group, `stride` bytes apart, and which of them each row holds. */
export type Cells = { codes: Uint16Array; count: number; bytes: Buffer; stride: number };

/** Rows as they lie in the file, with three spare bytes at the end because cells are read in whole words. */
export type Block = { bytes: Uint8Array; view: DataView; rowWidth: number; rows: number };

/**
 * Past this many different cells a variable is an identifier or an amount, and searching for repeats does not pay.
 * A cell is then compared only with a recent one, so that a household's rows still share a code.
 */
const MAX_SEARCHED = 8192;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** `capacity` is the most rows in a group, below 65,536. */
export function cellCoder(offset: number, width: number, capacity: number): CellCoder {
  const Coder = width === 1 ? ByteCoder : width <= 4 ? WordCoder : width <= 8 ? TwoWordCoder : WideCoder;
  return new Coder(offset, width, capacity);
}

export abstract class CellCoder {
  protected count = 0;
  /** The rows after these, if any, repeat the last of them. */
  private codedRows = 0;
  protected readonly codes: Uint16Array;
  /** The different cells. Sized for the worst case; pages that are never written take no memory. */
  protected readonly words: Int32Array;
  protected readonly wordsPerCell: number;
  /** Keeps the part of a cell's last word that belongs to it. */
  protected readonly lastMask: number;
  /** Finds a cell's code. A slot holds the code plus one, or 0 while it is free. */
  protected readonly slots: Uint16Array;
  /** Turns a hash into a slot. */
  protected readonly shift: number;

  constructor(
    protected readonly offset: number,
    width: number,
    capacity: number,
  ) {
    this.codes = new Uint16Array(capacity);
    this.wordsPerCell = (width + 3) >>> 2;
    this.words = new Int32Array(capacity * this.wordsPerCell);
    this.lastMask = (-1 >>> (8 * (4 * this.wordsPerCell - width))) | 0;
    // Open addressing, never more than half full.
    const bits = width === 1 ? 8 : Math.ceil(Math.log2(2 * Math.min(capacity, MAX_SEARCHED)));
    this.slots = new Uint16Array(1 << bits);
    this.shift = (32 - bits) | 0;
  }

  /** Codes the block's cells as the rows from `firstRow` of the group. */
  add(block: Block, firstRow: number): void {
    // Half the variables of a survey are constant or wholly missing, and places run for thousands of rows.
    if (firstRow > 0 && this.isAll(this.codes[this.codedRows - 1]!, block)) return;
    this.repeatUpTo(firstRow);
    this.scan(block, firstRow);
    this.codedRows = firstRow + block.rows;
  }

  /** Ends the row group. The result is valid until the next block is added. */
  take(rows: number): Cells {
    const { count, codes, words, wordsPerCell } = this;
    this.repeatUpTo(rows);
    this.count = this.codedRows = 0;
    this.slots.fill(0);
    return { codes: codes.subarray(0, rows), count, bytes: Buffer.from(words.buffer), stride: 4 * wordsPerCell };
  }

  protected abstract scan(block: Block, firstRow: number): void;

  private repeatUpTo(row: number): void {
    if (this.codedRows < row) this.codes.fill(this.codes[this.codedRows - 1]!, this.codedRows, row);
  }

  private isAll(code: number, block: Block): boolean {
    const { words, wordsPerCell, offset, lastMask } = this;
    for (let i = 0; i < wordsPerCell; i++) {
      const mask = i === wordsPerCell - 1 ? lastMask : -1;
      if (!everyRowHas(block, offset + 4 * i, words[code * wordsPerCell + i]!, mask)) return false;
    }
    return true;
  }
}

function everyRowHas({ view, rowWidth, rows }: Block, at: number, word: number, mask: number): boolean {
  const differenceInFour = (first: number): number =>
    (view.getInt32(first, true) ^ word) |
    (view.getInt32(first + rowWidth, true) ^ word) |
    (view.getInt32(first + 2 * rowWidth, true) ^ word) |
    (view.getInt32(first + 3 * rowWidth, true) ^ word);
  for (; rows >= 8; rows -= 8, at += 8 * rowWidth) {
    if (((differenceInFour(at) | differenceInFour(at + 4 * rowWidth)) & mask) !== 0) return false;
  }
  for (; rows > 0; rows--, at += rowWidth) if ((view.getInt32(at, true) & mask) !== word) return false;
  return true;
}

/** A byte is its own slot, so there is nothing to hash or compare. */
class ByteCoder extends CellCoder {
  protected scan({ bytes, rowWidth, rows }: Block, firstRow: number): void {
    const { codes, slots } = this;
    const end = firstRow + rows;
    let row = firstRow;
    let at = this.offset;
    for (; row + 4 <= end; row += 4, at += 4 * rowWidth) {
      const a = slots[bytes[at]!]! - 1;
      const b = slots[bytes[at + rowWidth]!]! - 1;
      const c = slots[bytes[at + 2 * rowWidth]!]! - 1;
      const d = slots[bytes[at + 3 * rowWidth]!]! - 1;
      if ((a | b | c | d) < 0) break;
      codes[row] = a;
      codes[row + 1] = b;
      codes[row + 2] = c;
      codes[row + 3] = d;
    }
    // From the first byte that is new, which after a group's first blocks is hardly ever.
    for (; row < end; row++, at += rowWidth) {
      const cell = bytes[at]!;
      if (slots[cell] === 0) {
        this.words[this.count] = cell;
        slots[cell] = ++this.count;
      }
      codes[row] = slots[cell]! - 1;
    }
  }
}

/** Cells of two to four bytes are one integer. */
class WordCoder extends CellCoder {
  protected scan(block: Block, firstRow: number): void {
    const { view, rowWidth, rows } = block;
    for (let row = 0; row < rows;) {
      // Amounts are new in nearly every row, so for them the quick loop would only be entered and left.
      const isSearched = this.count < MAX_SEARCHED;
      if (isSearched) row = this.scanKnown(block, firstRow, row);
      for (const end = isSearched ? Math.min(row + 4, rows) : rows; row < end; row++) {
        this.codes[firstRow + row] = this.search(view.getInt32(this.offset + row * rowWidth, true) & this.lastMask);
      }
    }
  }

  /** Goes on while each cell is found in the first slot tried, and returns the row where it stopped. */
  private scanKnown({ view, rowWidth, rows }: Block, firstRow: number, row: number): number {
    const { codes, words, slots, lastMask, shift } = this;
    for (let at = this.offset + row * rowWidth; row + 4 <= rows; row += 4, at += 4 * rowWidth) {
      const cellA = view.getInt32(at, true) & lastMask;
      const cellB = view.getInt32(at + rowWidth, true) & lastMask;
      const cellC = view.getInt32(at + 2 * rowWidth, true) & lastMask;
      const cellD = view.getInt32(at + 3 * rowWidth, true) & lastMask;
      const a = slots[Math.imul(cellA, GOLDEN_RATIO) >>> shift]! - 1;
      const b = slots[Math.imul(cellB, GOLDEN_RATIO) >>> shift]! - 1;
      const c = slots[Math.imul(cellC, GOLDEN_RATIO) >>> shift]! - 1;
      const d = slots[Math.imul(cellD, GOLDEN_RATIO) >>> shift]! - 1;
      if ((a | b | c | d) < 0) break;
      if (((words[a]! ^ cellA) | (words[b]! ^ cellB) | (words[c]! ^ cellC) | (words[d]! ^ cellD)) !== 0) break;
      codes[firstRow + row] = a;
      codes[firstRow + row + 1] = b;
      codes[firstRow + row + 2] = c;
      codes[firstRow + row + 3] = d;
    }
    return row;
  }

  private search(cell: number): number {
    const { words, slots, count } = this;
    let slot = Math.imul(cell, GOLDEN_RATIO) >>> this.shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      if (words[slots[slot]! - 1] === cell) return slots[slot]! - 1;
      if (count >= MAX_SEARCHED) break;
    }
    slots[slot] = count + 1;
    words[count] = cell;
    return this.count++;
  }
}

/** Doubles, and strings of five to eight bytes. Wages are scattered, so comparing with the row above would not pay. */
class TwoWordCoder extends CellCoder {
  protected scan({ view, rowWidth, rows }: Block, firstRow: number): void {
    const { codes, words, slots, lastMask, shift } = this;
    let { count } = this;
    for (let row = firstRow, end = firstRow + rows, at = this.offset; row < end; row++, at += rowWidth) {
      const low = view.getInt32(at, true);
      const high = view.getInt32(at + 4, true) & lastMask;
      let slot = Math.imul(Math.imul(low, GOLDEN_RATIO) ^ high, GOLDEN_RATIO) >>> shift;
      let code = slots[slot]! - 1;
      while (code >= 0 && (words[2 * code] !== low || words[2 * code + 1] !== high)) {
        if (count < MAX_SEARCHED) code = slots[(slot = (slot + 1) & (slots.length - 1))]! - 1;
        else code = -1;
      }
      if (code < 0) {
        code = count++;
        slots[slot] = count;
        words[2 * code] = low;
        words[2 * code + 1] = high;
      }
      codes[row] = code;
    }
    this.count = count;
  }
}

/** Longer strings are compared a word at a time. */
class WideCoder extends CellCoder {
  protected scan(block: Block, firstRow: number): void {
    if (this.count >= MAX_SEARCHED) return this.append(block, firstRow);
    const { view, rowWidth, rows } = block;
    const { codes } = this;
    let code = firstRow > 0 ? codes[firstRow - 1]! : this.search(view, this.offset);
    for (let row = firstRow, end = firstRow + rows, at = this.offset; row < end; row++, at += rowWidth) {
      // Surveys are sorted by place and household, so a cell is most often the same as the one above it.
      if (!this.holds(code, view, at)) code = this.search(view, at);
      codes[row] = code;
    }
  }

  /** Without a search, every cell is copied to the next free place, and stays if it differs from the one above. */
  private append({ view, rowWidth, rows }: Block, firstRow: number): void {
    const { codes, words, wordsPerCell, lastMask } = this;
    const last = wordsPerCell - 1;
    let code = codes[firstRow - 1]!;
    let { count } = this;
    for (let row = firstRow, end = firstRow + rows, at = this.offset; row < end; row++, at += rowWidth) {
      const above = code * wordsPerCell;
      const free = count * wordsPerCell;
      let difference = words[above + last]! ^ (words[free + last] = view.getInt32(at + 4 * last, true) & lastMask);
      for (let i = 0; i < last; i++)
        difference |= words[above + i]! ^ (words[free + i] = view.getInt32(at + 4 * i, true));
      if (difference !== 0) code = count++;
      codes[row] = code;
    }
    this.count = count;
  }

  /** From the end, where identifiers differ. */
  private holds(code: number, view: DataView, at: number): boolean {
    const { words, wordsPerCell } = this;
    const first = code * wordsPerCell;
    let i = wordsPerCell - 1;
    if (words[first + i] !== (view.getInt32(at + 4 * i, true) & this.lastMask)) return false;
    while (--i >= 0) if (words[first + i] !== view.getInt32(at + 4 * i, true)) return false;
    return true;
  }

  private search(view: DataView, at: number): number {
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
        if (this.holds(slots[slot]! - 1, view, at)) return slots[slot]! - 1;
      }
      slots[slot] = this.count + 1;
    }
    return this.count++;
  }
}
