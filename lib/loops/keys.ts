// Numbers distinct values from 0, in the order in which they are first seen. It keeps their bytes, so it is exact.

const NO_KEY: i32 = -1;
/** A slot holds a key plus one in these bits, and in the others a part of its hash, which spares most comparisons. */
export const KEY_BITS: u32 = 0xffffff;
const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;
/** Slots are rarely in the processor's cache, and it fetches this many almost as quickly as one. */
const BATCH: u32 = 64;

@unmanaged
class Table {
  /** A hash table with open addressing. */
  slots!: usize;
  slotCount!: u32;
  /** Key `k` is the bytes from `offsets[k]` to `offsets[k + 1]`, in the scope `scopes[k]`. */
  offsets!: usize;
  scopes!: usize;
  bytes!: usize;
  capacity!: u32;
  maxBytes!: u32;
  size!: u32;
  /** Most files are sorted by their identifiers. Until one is out of order, the slots are left empty. */
  isHashed!: bool;
  overflowed!: bool;
  /** Of no use, but that the compiler must keep the reads that fetch a batch's slots. */
  fetched!: u32;
}

export const TABLE_BYTES: u32 = <u32>offsetof<Table>();

export function setUpTable(
  at: usize,
  slots: usize,
  slotCount: u32,
  offsets: usize,
  scopes: usize,
  bytes: usize,
  capacity: u32,
  maxBytes: u32,
): void {
  const table = changetype<Table>(at);
  table.slots = slots;
  table.slotCount = slotCount;
  table.offsets = offsets;
  table.scopes = scopes;
  table.bytes = bytes;
  table.capacity = capacity;
  table.maxBytes = maxBytes;
}

export function keyCount(table: usize): u32 {
  return changetype<Table>(table).size;
}

export function hasOverflowed(table: usize): u32 {
  return <u32>changetype<Table>(table).overflowed;
}

// These find the key of each row of a column of texts, in 32 bits. `scopes` has 32 bits for each row.

/** For as long as the values come in order, only the last key can be the same. Says how many rows that lasted. */
export function findOrderedKeys(
  at: usize,
  codes: usize,
  rows: u32,
  bytes: usize,
  starts: usize,
  lengths: usize,
  scopes: usize,
  keys: usize,
): u32 {
  const table = changetype<Table>(at);
  if (table.isHashed) return 0;
  for (let row: u32 = 0; row < rows; row++) {
    const entry = 4 * <u32>load<u16>(codes + 2 * row);
    const value = bytes + load<u32>(starts + entry);
    const length = load<u32>(lengths + entry);
    const scope = load<u32>(scopes + 4 * row);
    let key = NO_KEY;
    if (length > 0 && !table.overflowed) {
      const last = table.size - 1;
      const order = table.size == 0 ? -1 : inline.always(compare(table, last, value, length, scope));
      if (order > 0) return row;
      key = order == 0 ? last : inline.always(addKey(table, value, length, scope));
    }
    store<i32>(keys + 4 * row, key);
  }
  return rows;
}

/** From `firstRow`, in any order. Values are dealt among `parts` by their hash, and only those of `part` get a key. */
export function findKeys(
  at: usize,
  codes: usize,
  rows: u32,
  bytes: usize,
  starts: usize,
  lengths: usize,
  scopes: usize,
  keys: usize,
  firstRow: u32,
  part: u32,
  parts: u32,
): void {
  const table = changetype<Table>(at);
  if (!table.isHashed) hashKeys(table);
  for (let first = firstRow; first < rows; first += BATCH) {
    const end = min(first + BATCH, rows);
    // A row's place in `keys` holds its hash for a moment.
    for (let row = first; row < end; row++) {
      const entry = 4 * <u32>load<u16>(codes + 2 * row);
      const hash = inline.always(repeats(row, codes, scopes))
        ? 0
        : hashOf(bytes + load<u32>(starts + entry), load<u32>(lengths + entry), load<u32>(scopes + 4 * row));
      store<u32>(keys + 4 * row, hash);
    }
    let fetched: u32 = 0;
    for (let row = first; row < end; row++)
      fetched |= load<u32>(inline.always(slotOf(table, load<u32>(keys + 4 * row))));
    table.fetched = fetched;

    for (let row = first; row < end; row++) {
      const entry = 4 * <u32>load<u16>(codes + 2 * row);
      const length = load<u32>(lengths + entry);
      const hash = load<u32>(keys + 4 * row);
      let key = NO_KEY;
      if (inline.always(repeats(row, codes, scopes))) key = load<i32>(keys + 4 * (row - 1));
      else if (length > 0 && !table.overflowed && (parts == 1 || hash % parts == part))
        key = keyOf(table, hash, bytes + load<u32>(starts + entry), length, load<u32>(scopes + 4 * row));
      store<i32>(keys + 4 * row, key);
    }
  }
}

function repeats(row: u32, codes: usize, scopes: usize): bool {
  if (row == 0 || load<u16>(codes + 2 * row) != load<u16>(codes + 2 * (row - 1))) return false;
  return load<u32>(scopes + 4 * row) == load<u32>(scopes + 4 * (row - 1));
}

/** The next eight bytes, or as many as are left. */
function wordOf(at: usize, left: u32): u64 {
  return load<u64>(at) << (64 - 8 * min<u32>(left, 8));
}

function hashOf(value: usize, length: u32, scope: u32): u32 {
  let hash = <u64>scope * GOLDEN_RATIO;
  for (let i: u32 = 0; i < length; i += 8) {
    hash = (hash ^ inline.always(wordOf(value + i, length - i))) * GOLDEN_RATIO;
    hash ^= hash >> 32;
  }
  return <u32>((hash * GOLDEN_RATIO) >> 32);
}

function slotOf(table: Table, hash: u32): usize {
  return table.slots + 4 * <u32>((<u64>hash * table.slotCount) >> 32);
}

function nextSlot(table: Table, slot: usize): usize {
  return slot + 4 == table.slots + 4 * table.slotCount ? table.slots : slot + 4;
}

function keyOf(table: Table, hash: u32, value: usize, length: u32, scope: u32): i32 {
  const tag = hash << 24;
  let slot = inline.always(slotOf(table, hash));
  for (let held = load<u32>(slot); held != 0; held = load<u32>((slot = inline.always(nextSlot(table, slot))))) {
    const key = (held & KEY_BITS) - 1;
    if ((held & ~KEY_BITS) == tag && compare(table, key, value, length, scope) == 0) return key;
  }
  const key = inline.always(addKey(table, value, length, scope));
  if (key != NO_KEY) store<u32>(slot, tag | (key + 1));
  return key;
}

function addKey(table: Table, value: usize, length: u32, scope: u32): i32 {
  const key = table.size;
  const start = load<u32>(table.offsets + 4 * key);
  table.overflowed = key == table.capacity || start + length > table.maxBytes;
  if (table.overflowed) return NO_KEY;
  for (let i: u32 = 0; i < length; i += 16) v128.store(table.bytes + start + i, v128.load(value + i));
  store<u32>(table.offsets + 4 * (key + 1), start + length);
  // Without scopes, their pages are never written, and take no memory.
  if (scope != 0) store<u32>(table.scopes + 4 * key, scope);
  return table.size++;
}

function hashKeys(table: Table): void {
  table.isHashed = true;
  for (let key: u32 = 0; key < table.size; key++) {
    const start = load<u32>(table.offsets + 4 * key);
    const length = load<u32>(table.offsets + 4 * (key + 1)) - start;
    const hash = hashOf(table.bytes + start, length, load<u32>(table.scopes + 4 * key));
    let slot = slotOf(table, hash);
    while (load<u32>(slot) != 0) slot = nextSlot(table, slot);
    store<u32>(slot, (hash << 24) | (key + 1));
  }
}

/** Below zero if the key comes before the value: by scope, then by length, then byte by byte. */
function compare(table: Table, key: u32, value: usize, length: u32, scope: u32): i32 {
  const start = load<u32>(table.offsets + 4 * key);
  const apart = load<i32>(table.scopes + 4 * key) - scope;
  if (apart != 0) return apart;
  const longer = load<i32>(table.offsets + 4 * (key + 1)) - start - length;
  if (longer != 0) return longer;
  const bytes = table.bytes + start;
  for (let i: u32 = 0; i < length; i += 8) {
    const own = inline.always(wordOf(bytes + i, length - i));
    const other = inline.always(wordOf(value + i, length - i));
    if (own == other) continue;
    const byte = ctz(own ^ other) & 56;
    return <i32>((own >> byte) & 0xff) - <i32>((other >> byte) & 0xff);
  }
  return 0;
}
