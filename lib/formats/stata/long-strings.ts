import type { Cells } from "./cell-coder";
import type { TextColumn } from "./column";
import { readUint, type Cursor } from "./cursor";
import { fieldWidths } from "./format";
import type { Header } from "./header";
import { damaged, overLimit } from "./refusals";

/** Of one row, and of the distinct long strings of one row group. */
const MAX_TEXT_BYTES = 32 << 20;
const [BINARY, TEXT] = [129, 130];
const NO_RECORD = -1;

/** One number for a (variable, row) pair, which sorts as Stata writes the records. */
const keyOf = (variable: number, row: number): number => row * 2 ** 17 + variable;

/**
 * The strL section, which follows the rows. A cell holds only a key to it, and cells can share a record.
 * Texts stay on disk: the index is a few flat arrays, 28 bytes a record.
 */
export class LongStrings {
  private readonly keys: Float64Array;
  private readonly positions: Float64Array;
  private readonly lengths: Uint32Array;
  /** Records in the order of their keys. */
  private readonly order: Uint32Array;
  /** The row group that last counted each record. */
  private readonly countedIn: Uint32Array;
  private readonly variableWidth: number;
  private readonly cellOffsets: number[];
  private group = 0;
  private groupBytes = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly header: Header,
  ) {
    this.variableWidth = fieldWidths(header.format).longStringVariable;
    this.cellOffsets = header.descriptors.filter(({ type }) => type === "strL").map(({ offset }) => offset);

    // Counting first lets each array be allocated once, at its exact size.
    const count = this.walk(() => {});
    this.keys = new Float64Array(count);
    this.positions = new Float64Array(count);
    this.lengths = new Uint32Array(count);
    this.countedIn = new Uint32Array(count);
    this.walk((record, key, position, length) => {
      this.keys[record] = key;
      this.positions[record] = position;
      this.lengths[record] = length;
    });

    const { keys } = this;
    const isAscending = (order: Uint32Array): boolean =>
      order.every((record, i) => i === 0 || keys[order[i - 1]!]! < keys[record]!);
    this.order = new Uint32Array(count).map((_, record) => record);
    if (!isAscending(this.order) && !isAscending(this.order.sort((a, b) => keys[a]! - keys[b]!))) {
      throw damaged(cursor.fileName, "two long strings have the same key");
    }
  }

  startGroup(): void {
    this.group++;
    this.groupBytes = 0;
  }

  /** How many of the block's rows the current row group has room for. Never none of a group's first block. */
  admit(block: Uint8Array, rows: number): number {
    for (let row = 0; row < rows; row++) {
      if (this.groupBytes >= MAX_TEXT_BYTES) return row;
      let rowBytes = 0;
      for (const offset of this.cellOffsets) {
        const record = this.find(block, row * this.header.rowWidth + offset);
        if (record === NO_RECORD) continue;
        const length = this.lengths[record]!;
        rowBytes += length;
        // Each variable loads its own copy, so only a lone strL variable can count a shared text once.
        if (this.cellOffsets.length > 1 || this.countedIn[record] !== this.group) this.groupBytes += length;
        this.countedIn[record] = this.group;
      }
      if (rowBytes > MAX_TEXT_BYTES) {
        throw overLimit(this.cursor.fileName, `a row with more than ${MAX_TEXT_BYTES >> 20} MiB of long strings`);
      }
    }
    return rows;
  }

  /** The texts that the cells point at, in whatever encoding they have. */
  load(cells: Cells): TextColumn {
    // The same cell can be among the entries many times, and its text must not be.
    const entryOf = new Map<number, number>();
    const merged = Uint16Array.from({ length: cells.count }, (_, code) => {
      const record = this.find(cells.bytes, code * cells.stride);
      if (!entryOf.has(record)) entryOf.set(record, entryOf.size);
      return entryOf.get(record)!;
    });
    const codes = cells.codes.map((code) => merged[code]!);
    const records = Int32Array.from(entryOf.keys());
    const count = records.length;
    const lengths = records.map((record) => (record === NO_RECORD ? 0 : this.lengths[record]!));
    const starts = new Int32Array(count);
    const bytes = Buffer.allocUnsafe(lengths.reduce((sum, length) => sum + length, 0));
    for (let entry = 0, at = 0; entry < count; at += lengths[entry++]!) {
      starts[entry] = at;
      if (lengths[entry] === 0) continue;
      this.cursor.readInto(bytes.subarray(at, at + lengths[entry]!), this.positions[records[entry]!]!);
    }
    return { type: "string", codes, bytes, starts, lengths };
  }

  private find(bytes: Uint8Array, at: number): number {
    const { keys, order, variableWidth } = this;
    const { littleEndian, fileName } = this.cursor;
    const key = keyOf(
      readUint(bytes, at, variableWidth, littleEndian),
      readUint(bytes, at + variableWidth, 8 - variableWidth, littleEndian),
    );
    if (key === 0) return NO_RECORD;
    for (let low = 0, high = order.length; low < high;) {
      const middle = (low + high) >>> 1;
      const record = order[middle]!;
      if (keys[record] === key) return record;
      if (keys[record]! < key) low = middle + 1;
      else high = middle;
    }
    throw damaged(fileName, "a cell refers to a long string that the file does not hold");
  }

  private walk(visit: (record: number, key: number, position: number, length: number) => void): number {
    const { cursor, header } = this;
    const rowWidth = fieldWidths(header.format).longStringRow;
    let count = 0;
    cursor.position = header.longStringsAt ?? 0;
    while (cursor.accept("GSO")) {
      const key = keyOf(cursor.uint(4), cursor.uint(rowWidth));
      const [kind, length] = [cursor.uint(1), cursor.uint(4)];
      if (kind !== BINARY && kind !== TEXT) throw damaged(cursor.fileName, "a long string is of an unknown kind");
      const position = cursor.position;
      // A text's length counts its final zero. Should a writer have left that out, the last byte is data.
      const mayEndInZero = kind === TEXT && length > 0;
      cursor.skip(mayEndInZero ? length - 1 : length);
      visit(count++, key, position, mayEndInZero && cursor.uint(1) === 0 ? length - 1 : length);
    }
    cursor.expect("</strls>");
    return count;
  }
}
