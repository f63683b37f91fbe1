import { LoopMemory, type Address } from "@/lib/formats/loop-memory";
import { Column } from "./column";

export const NO_KEY = -1;

/** Numbers distinct values from 0, in the order in which they are first seen, by `lib/loops/keys.ts`. */
export class KeyTable {
  private readonly memory: LoopMemory;
  private readonly at: Record<"table" | "offsets" | "bytes", Address>;

  /** With several `parts`, values are dealt among them by their hash, and only those of `part` get a key. */
  constructor(
    readonly capacity: number,
    readonly maxBytes: number,
    private readonly part = 0,
    private readonly parts = 1,
  ) {
    // A key has 14 bytes, and then its own.
    const memory = (this.memory = new LoopMemory(32 * capacity));
    const { KEY_BITS, TABLE_BYTES, setUpTable } = memory.loops;
    if (capacity > KEY_BITS.value) throw new RangeError(`A key table holds at most ${KEY_BITS.value} keys.`);
    // At most two thirds full.
    const slotCount = Math.ceil(1.5 * capacity) + 1;
    const table = memory.reserve(TABLE_BYTES.value);
    const slots = memory.reserve(4 * slotCount);
    const [offsets, scopes] = [memory.reserve(4 * (capacity + 1)), memory.reserve(4 * capacity)];
    // Last, so that they can grow without being copied.
    const bytes = memory.reserve(0);
    setUpTable(table, slots, slotCount, offsets, scopes, bytes, capacity, maxBytes);
    this.at = { table, offsets, bytes };
  }

  get size(): number {
    return this.memory.loops.keyCount(this.at.table);
  }

  /** Once true, a value has been refused and the numbers are of no use. */
  get overflowed(): boolean {
    return this.memory.loops.hasOverflowed(this.at.table) === 1;
  }

  /**
   * The key of each row, or NO_KEY where it has no value. Equal values in different `scopes` are different keys.
   * Valid until the next call.
   */
  keysOf(column: Column, scopes: Int32Array | null = null): Int32Array {
    const { memory, at, part, parts } = this;
    const { bytes, starts, lengths } = column.entryBytes();
    const rows = column.codes.length;
    const kept = memory.view(Int32Array, at.offsets, this.size + 1).at(-1)!;
    memory.clear(at.bytes);
    memory.reserve(Math.min(kept + rows * largest(lengths), this.maxBytes));

    const texts = [memory.put(bytes), memory.put(starts), memory.put(lengths)] as const;
    const [codes, keys] = [memory.put(column.codes), memory.reserve(4 * rows)];
    const scope = scopes ? memory.put(scopes) : memory.zeros(4 * rows);
    const search = [at.table, codes, rows, ...texts, scope, keys] as const;
    const ordered = parts === 1 ? memory.loops.findOrderedKeys(...search) : 0;
    if (ordered < rows) memory.loops.findKeys(...search, ordered, part, parts);
    return memory.view(Int32Array, keys, rows);
  }

  /** The key of each entry, or NaN. */
  keysOfEntries({ stored, entries }: Column): Float64Array {
    const keys = this.keysOf(new Column({ ...stored, codes: new Uint16Array(entries).map((_, entry) => entry) }));
    return new Float64Array(keys).map((key) => (key === NO_KEY ? NaN : key));
  }
}

function largest(lengths: Int32Array): number {
  let most = 0;
  for (let i = 0; i < lengths.length; i++) if (lengths[i]! > most) most = lengths[i]!;
  return most;
}
