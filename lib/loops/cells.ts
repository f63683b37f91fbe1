// The one pass over every cell of a Stata file. It knows nothing of types, byte order or missing values: it only tells
// equal cells from different ones. Cells are read in whole vectors, so every array needs 16 spare bytes at its end.

/**
 * Past this many different cells a variable is an identifier or an amount, and searching for repeats does not pay.
 * A cell is then compared only with a recent one, so that a household's rows still share a code.
 */
export const MAX_SEARCHED: u32 = 8192;
const GOLDEN_RATIO: u32 = 0x9e3779b1;

/** One variable over one row group. */
@unmanaged
class Coder {
  /** Where its cell is in a row, and how many bytes that has. */
  offset!: usize;
  width!: u32;
  /** Each row's code, in 16 bits. */
  codes!: usize;
  /** The different cells, `stride` bytes apart and padded with zeros. A cell's place here is its code. */
  cells!: usize;
  stride!: u32;
  count!: u32;
  /** A hash table with open addressing. A slot holds a code plus one in 16 bits, or 0 while it is free. */
  slots!: usize;
  /** How many bits of a hash are not needed to tell its slot. */
  shift!: u32;
  /** The bytes of a word that belong to a cell. */
  ownBytes!: u64;
  /** The rows after these, if any, repeat the last of them. */
  codedRows!: u32;
}

export const CODER_BYTES: u32 = <u32>offsetof<Coder>();

export function setUpCoder(
  at: usize,
  offset: usize,
  width: u32,
  codes: usize,
  cells: usize,
  stride: u32,
  slots: usize,
  slotBits: u32,
): void {
  const coder = changetype<Coder>(at);
  coder.offset = offset;
  coder.width = width;
  coder.codes = codes;
  coder.cells = cells;
  coder.stride = stride;
  coder.slots = slots;
  coder.shift = 32 - slotBits;
  coder.ownBytes = u64.MAX_VALUE >> (64 - 8 * min<u32>(width, 8));
}

/**
 * Codes the rows of a block as those from `firstRow` of the group. `above` keeps the last row of one block for the
 * next, and `changes` is room for one row.
 */
export function codeBlock(
  coders: usize,
  coderCount: u32,
  block: usize,
  rows: u32,
  rowWidth: u32,
  firstRow: u32,
  above: usize,
  changes: usize,
): void {
  findChanges(block, rows, rowWidth, firstRow == 0 ? block : above, changes);
  for (let i: u32 = 0; i < coderCount; i++) {
    const coder = changetype<Coder>(coders + i * CODER_BYTES);
    // Half the variables of a survey are constant or wholly missing, and places run for thousands of rows.
    const isConstant = isZero(changes + coder.offset, coder.width);
    if (isConstant && firstRow > 0) continue;
    repeatUpTo(coder, firstRow);
    coder.codedRows += isConstant ? 1 : rows;
    const cell = block + coder.offset;
    const from = coder.codes + 2 * firstRow;
    const to = coder.codes + 2 * coder.codedRows;
    if (coder.width == 1) codeBytes(coder, cell, rowWidth, from, to);
    else if (coder.width <= 4) codeWords<u32>(coder, cell, rowWidth, from, to);
    else if (coder.width <= 8) codeWords<u64>(coder, cell, rowWidth, from, to);
    else codeWideCells(coder, cell, rowWidth, from, to);
  }
  memory.copy(above, block + (rows - 1) * rowWidth, rowWidth);
}

/** Ends a row group, and says how many different cells it had. With only one, its codes are not filled in. */
export function endGroup(at: usize, rows: u32): u32 {
  const coder = changetype<Coder>(at);
  const count = coder.count;
  if (count > 1) repeatUpTo(coder, rows);
  memory.fill(coder.slots, 0, 2 << (32 - coder.shift));
  coder.count = coder.codedRows = 0;
  return count;
}

/** Each string ends at its first zero byte or fills its cell. */
export function measureStrings(cells: usize, count: u32, stride: u32, starts: usize, lengths: usize): void {
  for (let i: u32 = 0; i < count; i++) {
    let length: u32 = 0;
    let found: u32 = 0;
    do {
      const zeros = i8x16.eq(v128.load(cells + i * stride + length), i8x16.splat(0));
      found = ctz(i8x16.bitmask(zeros) | 0x10000);
      length += found;
    } while (found == 16 && length < stride);
    store<u32>(starts + 4 * i, i * stride);
    store<u32>(lengths + 4 * i, min(length, stride));
  }
}

/** Leaves zero in `changes` for each byte that every row has in common with the row `above`. */
function findChanges(block: usize, rows: u32, rowWidth: u32, above: usize, changes: usize): void {
  memory.fill(changes, 0, rowWidth);
  // Four rows at a step. The last row stands in for those that a block lacks.
  const last = block + (rows - 1) * rowWidth;
  for (let a = block; a <= last; a += 4 * rowWidth) {
    const b = min(a + rowWidth, last);
    const c = min(b + rowWidth, last);
    const d = min(c + rowWidth, last);
    for (let i: u32 = 0; i < rowWidth; i += 16) {
      const before = v128.load(above + i);
      const inFirstTwo = v128.or(v128.xor(v128.load(a + i), before), v128.xor(v128.load(b + i), before));
      const inLastTwo = v128.or(v128.xor(v128.load(c + i), before), v128.xor(v128.load(d + i), before));
      v128.store(changes + i, v128.or(v128.load(changes + i), v128.or(inFirstTwo, inLastTwo)));
    }
  }
}

function isZero(at: usize, bytes: u32): bool {
  for (let i: u32 = 0; i < bytes; i++) if (load<u8>(at + i) != 0) return false;
  return true;
}

function repeatUpTo(coder: Coder, row: u32): void {
  if (coder.codedRows == row) return;
  const from = coder.codes + 2 * coder.codedRows;
  const repeated = v128.load16_splat(from - 2);
  for (let at = from, end = coder.codes + 2 * row; at < end; at += 16) v128.store(at, repeated);
  coder.codedRows = row;
}

// Each of these reads from `cell` downwards, and writes codes from the address `from` up to `to`.

/** A byte is its own slot, so there is nothing to hash or compare. */
function codeBytes(coder: Coder, cell: usize, rowWidth: u32, from: usize, to: usize): void {
  const slots = coder.slots;
  for (let at = from; at < to; at += 2, cell += rowWidth) {
    const value = <u32>load<u8>(cell);
    let held = <u32>load<u16>(slots + 2 * value);
    if (held == 0) {
      store<u32>(coder.cells + 4 * coder.count, value);
      store<u16>(slots + 2 * value, (held = ++coder.count));
    }
    store<u16>(at, held - 1);
  }
}

/** Numbers, and strings that fit in one. They are scattered, so comparing with the row above would not pay. */
function codeWords<Word extends number>(coder: Coder, cell: usize, rowWidth: u32, from: usize, to: usize): void {
  const slots = coder.slots;
  // From here, a slot's content leads to its cell.
  const cells = coder.cells - sizeof<Word>();
  const ownBytes = <Word>coder.ownBytes;
  const shift = coder.shift;
  let at = from;
  while (at < to) {
    // Nearly every cell is found in its first slot. This loop does nothing else, so it keeps all in registers.
    let value: Word, slot: u32;
    do {
      value = <Word>(load<Word>(cell) & ownBytes);
      slot = hashOfWord<Word>(value) >> shift;
      const held = <u32>load<u16>(slots + 2 * slot);
      if (held == 0) break;
      if (load<Word>(cells + sizeof<Word>() * held) != value) break;
      store<u16>(at, held - 1);
      cell += rowWidth;
    } while ((at += 2) < to);
    if (at == to) return;
    store<u16>(at, searchFrom<Word>(coder, slot, value));
    cell += rowWidth;
    at += 2;
  }
}

function hashOfWord<Word extends number>(value: Word): u32 {
  const folded = sizeof<Word>() == 4 ? <u32>value : (<u32>value * GOLDEN_RATIO) ^ (<u32>((<u64>value) >> 32));
  return folded * GOLDEN_RATIO;
}

/** The code of a value that is not in `slot`. It gets the next one if it is in no later slot either. */
function searchFrom<Word extends number>(coder: Coder, slot: u32, value: Word): u32 {
  if (coder.count < MAX_SEARCHED) {
    for (let held = <u32>load<u16>(coder.slots + 2 * slot); held != 0; held = load<u16>(coder.slots + 2 * slot)) {
      if (load<Word>(coder.cells + sizeof<Word>() * (held - 1)) == value) return held - 1;
      slot = (slot + 1) & (u32.MAX_VALUE >> coder.shift);
    }
  }
  store<Word>(coder.cells + sizeof<Word>() * coder.count, value);
  store<u16>(coder.slots + 2 * slot, ++coder.count);
  return coder.count - 1;
}

/** Longer strings. Surveys are sorted by place and household, so a cell is most often the same as the one above it. */
function codeWideCells(coder: Coder, cell: usize, rowWidth: u32, from: usize, to: usize): void {
  const cells = coder.cells;
  const stride = coder.stride;
  // Where a cell's last vector starts, and which of that vector's bytes belong to it.
  const last = (coder.width - 1) & ~15;
  const ownBytes = i8x16.lt_u(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(coder.width - last)),
  );
  const shift = coder.shift;
  let code: u32 = coder.count == 0 ? 0 : <u32>load<u16>(from - 2);
  for (let at = from; at < to; at += 2, cell += rowWidth) {
    if (coder.count == 0 || !inline.always(areEqual(cell, cells + code * stride, last, ownBytes))) {
      // The cell is copied to the next free place, and stays there if it turns out to be new.
      code = coder.count;
      const hash = inline.always(copyAndHash(cell, cells + code * stride, last, ownBytes));
      if (code < MAX_SEARCHED) {
        let slot = hash >> shift;
        let held = <u32>load<u16>(coder.slots + 2 * slot);
        while (held != 0 && !inline.always(areEqual(cell, cells + (held - 1) * stride, last, ownBytes)))
          held = load<u16>(coder.slots + 2 * (slot = (slot + 1) & (u32.MAX_VALUE >> shift)));
        if (held == 0) store<u16>(coder.slots + 2 * slot, code + 1);
        else code = held - 1;
      }
      if (code == coder.count) coder.count++;
    }
    store<u16>(at, code);
  }
}

function areEqual(a: usize, b: usize, last: u32, ownBytes: v128): bool {
  let difference = v128.and(v128.xor(v128.load(a + last), v128.load(b + last)), ownBytes);
  for (let i: u32 = 0; i < last; i += 16)
    difference = v128.or(difference, v128.xor(v128.load(a + i), v128.load(b + i)));
  return !v128.any_true(difference);
}

function copyAndHash(from: usize, to: usize, last: u32, ownBytes: v128): u32 {
  let hash: u64 = 0;
  for (let i: u32 = 0; i <= last; i += 16) {
    const part = i == last ? v128.and(v128.load(from + i), ownBytes) : v128.load(from + i);
    v128.store(to + i, part);
    hash = (rotl(hash, 29) ^ i64x2.extract_lane(part, 0)) * 0x9e3779b97f4a7c15;
    hash = (rotl(hash, 29) ^ i64x2.extract_lane(part, 1)) * 0x9e3779b97f4a7c15;
  }
  return <u32>(hash >> 32);
}
