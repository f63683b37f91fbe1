// The bodies of Parquet's pages. Each `write…` starts at the address `at`, and returns where it ended. It may write up
// to 16 bytes further.

/** A shorter run saves less than the two headers that it costs. */
const MIN_RUN: u32 = 24;

// These list the entries that are not NULL, in 16 bits each, and count them.

export function listNumbers(numbers: usize, entries: u32, filled: usize): u32 {
  let count: u32 = 0;
  for (let entry: u32 = 0; entry < entries; entry++) {
    store<u16>(filled + 2 * count, entry);
    count += <u32>!isNaN(load<f64>(numbers + 8 * entry));
  }
  return count;
}

export function listTexts(lengths: usize, entries: u32, filled: usize): u32 {
  let count: u32 = 0;
  for (let entry: u32 = 0; entry < entries; entry++) {
    store<u16>(filled + 2 * count, entry);
    count += <u32>(load<i32>(lengths + 4 * entry) >= 0);
  }
  return count;
}

/** Makes the table that `dropNulls` takes. An entry's value is its index in `filled`, or else the entry itself. */
export function valueEntries(filled: usize, count: u32, entries: u32, asIndex: bool, valueOfEntry: usize): void {
  memory.fill(valueOfEntry, 0xff, 2 * entries);
  for (let index: u32 = 0; index < count; index++) {
    const entry = <u32>load<u16>(filled + 2 * index);
    store<u16>(valueOfEntry + 2 * entry, asIndex ? index : entry);
  }
}

/** For each choice among eight values of 16 bits, the order of bytes that moves the chosen ones to the front. */
const SHUFFLES = memory.data(256 * 16, 16);
for (let choice = 0; choice < 256; choice++) {
  for (let bits = choice, at = SHUFFLES + 16 * choice; bits != 0; bits &= bits - 1, at += 2)
    store<u16>(at, 0x0202 * ctz(bits) + 0x0100);
}

/**
 * `valueOfEntry` has 16 bits for every possible code, which are all set for NULL. Lists the value of each row that has
 * one, sets that row's bit in `bitmap`, and says how many there were.
 */
export function dropNulls(codes: usize, rows: u32, valueOfEntry: usize, values: usize, bitmap: usize): u32 {
  let at = values;
  for (let from = codes, end = codes + 2 * rows; from < end; from += 16, bitmap++)
    at = inline.always(keepFilled(lookUpEight(valueOfEntry, from), <u32>(end - from) / 2, bitmap, at));
  return <u32>(at - values) / 2;
}

/** The same, for indices into a dictionary that lacks only one entry. That is usual, and needs no table. */
export function dropEntry(codes: usize, rows: u32, entry: u16, values: usize, bitmap: usize): u32 {
  const dropped = i16x8.splat(entry);
  let at = values;
  for (let from = codes, end = codes + 2 * rows; from < end; from += 16, bitmap++) {
    const eight = v128.load(from);
    const indices = v128.or(i16x8.add(eight, i16x8.gt_u(eight, dropped)), i16x8.eq(eight, dropped));
    at = inline.always(keepFilled(indices, <u32>(end - from) / 2, bitmap, at));
  }
  return <u32>(at - values) / 2;
}

/** Who answers a question is close to random, so there is no branch on it. */
function keepFilled(eight: v128, rowsLeft: u32, bitmap: usize, at: usize): usize {
  const isFilled = i16x8.bitmask(i16x8.ne(eight, i16x8.splat(-1))) & (0xff >> (8 - min<u32>(8, rowsLeft)));
  store<u8>(bitmap, isFilled);
  v128.store(at, i8x16.swizzle(eight, v128.load(SHUFFLES + 16 * isFilled)));
  return at + 2 * popcnt(isFilled);
}

function lookUpEight(table: usize, codes: usize): v128 {
  let eight = i16x8.splat(0);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 0), eight, 0);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 2), eight, 1);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 4), eight, 2);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 6), eight, 3);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 8), eight, 4);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 10), eight, 5);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 12), eight, 6);
  eight = v128.load16_lane(table + 2 * <u32>load<u16>(codes, 14), eight, 7);
  return eight;
}

/** Definition levels, which open a data page: 1 for a value and 0 for NULL, after their length in bytes. */
export function writeLevels(at: usize, rows: u32, filledRows: u32, bitmap: usize): usize {
  let end = at + 4;
  if (filledRows == 0 || filledRows == rows) {
    end = writeRun(end, <u32>(filledRows > 0), rows, 1);
  } else {
    const bytes = (rows + 7) / 8;
    end = writeVarint(end, (bytes << 1) | 1);
    memory.copy(end, bitmap, bytes);
    end += bytes;
  }
  store<u32>(at, <u32>(end - at - 4));
  return end;
}

/** Indices into a dictionary of that many entries, in the RLE/bit-packing hybrid. `values` needs 16 spare bytes. */
export function writeIndices(at: usize, values: usize, count: u32, entries: u32): usize {
  const bits = max<u32>(1, 32 - clz(entries - 1));
  store<u8>(at++, bits);
  // A constant is one run, with no need to look at the rows.
  if (entries == 1) return writeRun(at, 0, count, bits);

  const end = values + 2 * count;
  // The last eight are filled up with zeros.
  v128.store(end, i8x16.splat(0));
  for (let from = values; from < end;) {
    const start = nextRun(from, end);
    if (start > from) at = writePacked(at, from, start, bits);
    if (start == end) break;
    from = endOfRun(start, end);
    at = writeRun(at, load<u16>(start), <u32>(from - start) / 2, bits);
  }
  return at;
}

// These write the `count` entries that are listed at `entries`, in the PLAIN encoding.

export function writeDoubles(at: usize, entries: usize, count: u32, numbers: usize): usize {
  for (let i: u32 = 0; i < count; i++, at += 8) store<f64>(at, numberAt(entries, i, numbers));
  return at;
}

export function writeFloats(at: usize, entries: usize, count: u32, numbers: usize): usize {
  for (let i: u32 = 0; i < count; i++, at += 4) store<f32>(at, <f32>numberAt(entries, i, numbers));
  return at;
}

export function writeIntegers(at: usize, entries: usize, count: u32, numbers: usize): usize {
  for (let i: u32 = 0; i < count; i++, at += 4) store<i32>(at, <i32>numberAt(entries, i, numbers));
  return at;
}

export function writeTexts(at: usize, entries: usize, count: u32, bytes: usize, starts: usize, lengths: usize): usize {
  for (let i: u32 = 0; i < count; i++) {
    const entry = <u32>load<u16>(entries + 2 * i);
    const text = bytes + load<u32>(starts + 4 * entry);
    const length = load<u32>(lengths + 4 * entry);
    store<u32>(at, length);
    at += 4;
    for (let done: u32 = 0; done < length; done += 16) v128.store(at + done, v128.load(text + done));
    at += length;
  }
  return at;
}

/** The bytes that `writeTexts` would write, which can be more than an address holds. */
export function sizeOfTexts(entries: usize, count: u32, lengths: usize): f64 {
  let size: u64 = 0;
  for (let i: u32 = 0; i < count; i++) size += 4 + load<u32>(lengths + 4 * <u32>load<u16>(entries + 2 * i));
  return <f64>size;
}

function numberAt(entries: usize, i: u32, numbers: usize): f64 {
  return load<f64>(numbers + 8 * <u32>load<u16>(entries + 2 * i));
}

function writeVarint(at: usize, value: u32): usize {
  for (; value > 0x7f; value >>= 7) store<u8>(at++, value | 0x80);
  store<u8>(at, value);
  return at + 1;
}

function writeRun(at: usize, value: u32, count: u32, bits: u32): usize {
  at = writeVarint(at, count << 1);
  store<u16>(at, value);
  return at + (bits + 7) / 8;
}

/** Where the next run starts, or else `end`. Values are packed in eights, so only every eighth place will do. */
function nextRun(from: usize, end: usize): usize {
  for (let at = from; at + 2 * MIN_RUN <= end; at += 16) {
    const first = v128.load16_splat(at);
    const later = v128.or(v128.xor(v128.load(at, 16), first), v128.xor(v128.load(at, 32), first));
    if (!v128.any_true(v128.or(v128.xor(v128.load(at), first), later))) return at;
  }
  return end;
}

function endOfRun(start: usize, end: usize): usize {
  const first = v128.load16_splat(start);
  for (let at = start; at < end; at += 16) {
    const others = i16x8.bitmask(i16x8.ne(v128.load(at), first));
    if (others != 0) return min(at + 2 * ctz(others), end);
  }
  return end;
}

/** Eight values take as many bytes as one has bits. */
function writePacked(at: usize, from: usize, to: usize, bits: u32): usize {
  at = writeVarint(at, (((<u32>(to - from) + 15) / 16) << 1) | 1);
  for (; from < to; from += 16, at += bits) {
    const low = inline.always(packFour(load<u64>(from), bits));
    const high = inline.always(packFour(load<u64>(from, 8), bits));
    // In two steps, because a shift by 64 counts as none.
    store<u64>(at, low | ((high << (2 * bits)) << (2 * bits)));
    store<u64>(at, high >> (64 - 4 * bits), 8);
  }
  return at;
}

function packFour(values: u64, bits: u64): u64 {
  const pairs = (values & 0x0000ffff0000ffff) | ((values & 0xffff0000ffff0000) >> (16 - bits));
  return (pairs & 0xffffffff) | ((pairs >> 32) << (2 * bits));
}
