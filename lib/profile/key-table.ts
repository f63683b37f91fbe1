import type { Column } from "./column";

export const NO_KEY = -1;
const SCOPE_BYTES = 4;
const [FNV_OFFSET, FNV_PRIME, GOLDEN_RATIO] = [0x811c9dc5 | 0, 0x01000193, 0x9e3779b1 | 0];

/**
 * Numbers distinct values from 0, in the order in which they are first met. It keeps their bytes, so it is exact,
 * and it keeps them in flat arrays: a Map of strings takes several times the memory and the time.
 */
export class KeyTable {
  size = 0;
  /** Once true, a value has been turned away and the numbers are of no use. */
  overflowed = false;

  private bytes = new Uint8Array(4096);
  /** Key `k` is the bytes from `offsets[k]` to `offsets[k + 1]`. */
  private readonly offsets: Int32Array;
  /** Open addressing, at most half full. A slot holds a key plus one. */
  private readonly slots: Int32Array;
  private readonly shift: number;

  constructor(
    readonly capacity: number,
    private readonly maxBytes: number,
  ) {
    const bits = Math.ceil(Math.log2(2 * Math.max(capacity, 1)));
    this.offsets = new Int32Array(capacity + 1);
    this.slots = new Int32Array(2 ** bits);
    this.shift = 32 - bits;
  }

  /** The key of each row, or NO_KEY where it has no value. Equal values in different `scopes` are different keys. */
  keysOf(column: Column, scopes: Int32Array | null = null): Int32Array {
    const { codes } = column;
    const { bytes, starts, lengths } = column.entryBytes();
    const keys = new Int32Array(codes.length).fill(NO_KEY);
    for (let row = 0; row < codes.length && !this.overflowed; row++) {
      const entry = codes[row]!;
      const scope = scopes ? scopes[row]! : 0;
      if (row > 0 && entry === codes[row - 1] && (!scopes || scope === scopes[row - 1])) keys[row] = keys[row - 1]!;
      else if (lengths[entry]! > 0) keys[row] = this.keyOf(scope, bytes, starts[entry]!, lengths[entry]!);
    }
    return keys;
  }

  private keyOf(scope: number, source: Uint8Array, from: number, length: number): number {
    // The value is copied to the free end as it is hashed, and stays there if it turns out to be new.
    const start = this.offsets[this.size]!;
    const end = start + SCOPE_BYTES + length;
    if (end > this.bytes.length) this.grow(end);
    const { bytes, slots } = this;
    let hash = FNV_OFFSET;
    for (let i = 0; i < SCOPE_BYTES + length; i++) {
      const byte = i < SCOPE_BYTES ? (scope >>> (8 * i)) & 0xff : source[from + i - SCOPE_BYTES]!;
      bytes[start + i] = byte;
      hash = Math.imul(hash ^ byte, FNV_PRIME);
    }

    let slot = Math.imul(hash, GOLDEN_RATIO) >>> this.shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      if (this.holds(slots[slot]! - 1, start, end)) return slots[slot]! - 1;
    }
    this.overflowed = this.size === this.capacity || end > this.maxBytes;
    if (this.overflowed) return NO_KEY;
    this.offsets[this.size + 1] = end;
    slots[slot] = this.size + 1;
    return this.size++;
  }

  /** From the end, where identifiers differ. */
  private holds(key: number, start: number, end: number): boolean {
    const { bytes, offsets } = this;
    let at = offsets[key + 1]!;
    if (at - offsets[key]! !== end - start) return false;
    while (end > start) if (bytes[--end] !== bytes[--at]) return false;
    return true;
  }

  private grow(needed: number): void {
    const bytes = new Uint8Array(Math.max(needed, Math.min(4 * this.bytes.length, this.maxBytes)));
    bytes.set(this.bytes);
    this.bytes = bytes;
  }
}
