import type { Column } from "./column";

export const NO_KEY = -1;
/** A slot holds a key plus one in these bits, and in the others a part of its hash, which spares most comparisons. */
const KEY_BITS = 0xffffff;
const [FNV_OFFSET, FNV_PRIME, GOLDEN_RATIO] = [0x811c9dc5 | 0, 0x01000193, 0x9e3779b1 | 0];

/**
 * Numbers distinct values from 0, in the order in which they are first seen. It keeps their bytes, so it is exact,
 * and it keeps them in flat arrays: a Map of strings takes several times the memory and the time.
 */
export class KeyTable {
  size = 0;
  /** Once true, a value has been refused and the numbers are of no use. */
  overflowed = false;

  private bytes = new Uint8Array(4096);
  /** Key `k` is the bytes from `offsets[k]` to `offsets[k + 1]`. */
  private readonly offsets: Int32Array;
  private readonly scopes: Int32Array;
  /** Open addressing, at most half full. */
  private readonly slots: Int32Array;
  private readonly shift: number;

  /** With several `parts`, values are dealt among them by their hash, and only those of `part` get a key. */
  constructor(
    readonly capacity: number,
    readonly maxBytes: number,
    private readonly part = 0,
    private readonly parts = 1,
  ) {
    if (capacity > KEY_BITS) throw new RangeError(`A key table holds at most ${KEY_BITS} keys.`);
    const bits = Math.ceil(Math.log2(2 * Math.max(capacity, 1)));
    this.offsets = new Int32Array(capacity + 1);
    this.scopes = new Int32Array(capacity);
    this.slots = new Int32Array(2 ** bits);
    this.shift = 32 - bits;
  }

  /** The key of each row, or NO_KEY where it has no value. Equal values in different `scopes` are different keys. */
  keysOf(column: Column, scopes: Int32Array | null = null): Int32Array {
    const { codes } = column;
    const { bytes, starts, lengths } = column.entryBytes();
    const keyOf = (entry: number, scope: number): number =>
      lengths[entry]! > 0 && !this.overflowed ? this.keyOf(scope, bytes, starts[entry]!, lengths[entry]!) : NO_KEY;

    const keys = new Int32Array(codes.length);
    const byEntry = scopes ? null : starts.map((_, entry) => keyOf(entry, 0));
    for (let row = 0; row < keys.length; row++) keys[row] = byEntry?.[codes[row]!] ?? keyOf(codes[row]!, scopes![row]!);
    return keys;
  }

  private keyOf(scope: number, source: Uint8Array, from: number, length: number): number {
    // The value is copied to the free end as it is hashed, and stays there if it turns out to be new.
    const start = this.offsets[this.size]!;
    const end = start + length;
    if (end > this.bytes.length) this.grow(end);
    const { bytes, slots } = this;
    let hash = FNV_OFFSET ^ Math.imul(scope, GOLDEN_RATIO);
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] = source[from++]!), FNV_PRIME);
    if (this.parts > 1 && (hash >>> 8) % this.parts !== this.part) return NO_KEY;

    const tag = hash << 24;
    let slot = Math.imul(hash, GOLDEN_RATIO) >>> this.shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      if ((slots[slot]! & ~KEY_BITS) !== tag) continue;
      const key = (slots[slot]! & KEY_BITS) - 1;
      if (this.scopes[key] === scope && this.holds(key, start, end)) return key;
    }
    this.overflowed = this.size === this.capacity || end > this.maxBytes;
    if (this.overflowed) return NO_KEY;
    this.offsets[this.size + 1] = end;
    if (scope !== 0) this.scopes[this.size] = scope;
    slots[slot] = tag | (this.size + 1);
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
