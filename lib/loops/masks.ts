// A mask is a choice of rows: a bit for each row, and zeros after the last, in a whole number of vectors.

export function intersect(a: usize, b: usize, bytes: u32, mask: usize): void {
  for (let i: u32 = 0; i < bytes; i += 16) v128.store(mask + i, v128.and(v128.load(a + i), v128.load(b + i)));
}

export function unite(a: usize, b: usize, bytes: u32, mask: usize): void {
  for (let i: u32 = 0; i < bytes; i += 16) v128.store(mask + i, v128.or(v128.load(a + i), v128.load(b + i)));
}

export function subtract(a: usize, b: usize, bytes: u32, mask: usize): void {
  for (let i: u32 = 0; i < bytes; i += 16) v128.store(mask + i, v128.andnot(v128.load(a + i), v128.load(b + i)));
}

export function fillMask(mask: usize, bytes: u32, chosen: u32): void {
  memory.fill(mask, 0xff, bytes);
  clearFrom(chosen, mask, bytes);
}

/** Chooses each row whose entry has a 1 in `passes`, which has a byte for each entry. */
export function spread(passes: usize, entries: u32, codes: usize, rows: u32, bytes: u32, mask: usize): void {
  if (entries <= 128) spreadFew(passes, entries, codes, rows, mask);
  else spreadMany(passes, codes, rows, mask);
  clearFrom(rows, mask, bytes);
}

/** One vector holds a bit for each entry, and sixteen rows look theirs up at once. */
function spreadFew(passes: usize, entries: u32, codes: usize, rows: u32, mask: usize): void {
  for (let entry: u32 = 0; entry < entries; entry += 16)
    store<u16>(mask + entry / 8, i8x16.bitmask(i8x16.shl(v128.load(passes + entry), 7)));
  const table = v128.load(mask);
  const bitOf = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let row: u32 = 0; row < rows; row += 16) {
    const entry = i8x16.narrow_i16x8_u(v128.load(codes + 2 * row), v128.load(codes + 2 * row, 16));
    const bit = i8x16.swizzle(bitOf, v128.and(entry, i8x16.splat(7)));
    const found = v128.and(i8x16.swizzle(table, i8x16.shr_u(entry, 3)), bit);
    store<u16>(mask + row / 8, i8x16.bitmask(i8x16.eq(found, bit)));
  }
}

function spreadMany(passes: usize, codes: usize, rows: u32, mask: usize): void {
  let at = codes;
  for (const end = mask + rows / 8; mask < end; mask++, at += 16)
    store<u8>(mask, inline.always(spreadFour(passes, at)) | (inline.always(spreadFour(passes, at + 8)) << 4));
  let bits: u32 = 0;
  for (let i: u32 = 0; i < rows % 8; i++) bits |= (<u32>load<u8>(passes + <u32>load<u16>(at + 2 * i))) << i;
  store<u8>(mask, bits);
}

function spreadFour(passes: usize, codes: usize): u32 {
  const a = <u32>load<u8>(passes + <u32>load<u16>(codes));
  const b = <u32>load<u8>(passes + <u32>load<u16>(codes, 2));
  const c = <u32>load<u8>(passes + <u32>load<u16>(codes, 4));
  const d = <u32>load<u8>(passes + <u32>load<u16>(codes, 6));
  return a + 2 * b + 4 * (c + 2 * d);
}

function clearFrom(row: u32, mask: usize, bytes: u32): void {
  if (row / 8 == bytes) return;
  const at = mask + row / 8;
  store<u8>(at, (<u32>load<u8>(at)) & ((1 << (row & 7)) - 1));
  memory.fill(at + 1, 0, bytes - row / 8 - 1);
}

export function countChosen(mask: usize, bytes: u32): u32 {
  let count: u64 = 0;
  for (let i: u32 = 0; i < bytes; i += 8) count += popcnt(load<u64>(mask + i));
  return <u32>count;
}

/** Lists the chosen rows in 16 bits each, and counts them. */
export function listChosen(mask: usize, bytes: u32, rows: usize): u32 {
  let at = rows;
  for (let i: u32 = 0; i < bytes; i += 8) {
    for (let bits = load<u64>(mask + i); bits != 0; bits &= bits - 1, at += 2) store<u16>(at, 8 * i + <u32>ctz(bits));
  }
  return <u32>(at - rows) / 2;
}

/** Sets the bits of `to`, from bit `first`, for those of the listed rows that are chosen. */
export function copyBits(mask: usize, rows: usize, count: u32, to: usize, first: u32): void {
  let byte = <u32>load<u8>(to + first / 8);
  for (let i: u32 = 0, bit = first; i < count; i++, bit++) {
    const row = <u32>load<u16>(rows + 2 * i);
    byte |= (((<u32>load<u8>(mask + row / 8)) >> (row & 7)) & 1) << (bit & 7);
    store<u8>(to + bit / 8, byte);
    if ((bit & 7) == 7) byte = 0;
  }
}

/** `values` has a double for each row. */
export function sumChosen(mask: usize, bytes: u32, values: usize): f64 {
  let sum: f64 = 0;
  for (let i: u32 = 0; i < bytes; i += 8) {
    for (let bits = load<u64>(mask + i); bits != 0; bits &= bits - 1)
      sum += load<f64>(values + 8 * (8 * i + <u32>ctz(bits)));
  }
  return sum;
}

/** Adds each chosen row to the count and the sum of weights of its code. Both are doubles. */
export function tallyChosen(mask: usize, bytes: u32, weights: usize, codes: usize, counts: usize, sums: usize): void {
  for (let i: u32 = 0; i < bytes; i += 8) {
    for (let bits = load<u64>(mask + i); bits != 0; bits &= bits - 1) {
      const row = 8 * i + <u32>ctz(bits);
      const place = 8 * <u32>load<u16>(codes + 2 * row);
      store<f64>(counts + place, load<f64>(counts + place) + 1);
      store<f64>(sums + place, load<f64>(sums + place) + load<f64>(weights + 8 * row));
    }
  }
}

/** Adds `amount` to the code of each chosen row. */
export function addToChosen(mask: usize, rows: u32, amount: u16, codes: usize): void {
  const bitOf = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  for (let row: u32 = 0; row < rows; row += 8) {
    const isChosen = i16x8.eq(v128.and(v128.load8_splat(mask + row / 8), bitOf), bitOf);
    v128.store(codes + 2 * row, i16x8.add(v128.load(codes + 2 * row), v128.and(isChosen, i16x8.splat(amount))));
  }
}
