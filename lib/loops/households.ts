// `homes` has the number of each row's household in 32 bits, or -1. Each household has 32 bits of flags, and of counts.

/** Counts each row whose entry has a 1 in `chosen`. */
export function countByHome(homes: usize, codes: usize, rows: u32, chosen: usize, counts: usize): void {
  for (let row: u32 = 0; row < rows; row++) {
    const home = load<i32>(homes + 4 * row);
    if (home < 0) continue;
    store<u32>(counts + 4 * home, load<u32>(counts + 4 * home) + load<u8>(chosen + <u32>load<u16>(codes + 2 * row)));
  }
}

/**
 * Sets the flag `filled` of each household in which a row has a number, and keeps that number in `firsts`, as a float
 * or a double. Sets the flag `varying` where a row has another.
 */
export function flagNumbers(
  homes: usize,
  codes: usize,
  rows: u32,
  numbers: usize,
  firsts: usize,
  asFloats: bool,
  flags: usize,
  filled: u32,
  varying: u32,
): void {
  if (asFloats) flagBits<u32>(homes, codes, rows, numbers, firsts, flags, filled, varying);
  else flagBits<u64>(homes, codes, rows, numbers, firsts, flags, filled, varying);
}

function flagBits<Bits extends number>(
  homes: usize,
  codes: usize,
  rows: u32,
  numbers: usize,
  firsts: usize,
  flags: usize,
  filled: u32,
  varying: u32,
): void {
  for (let first: u32 = 0; first < rows; first += 64) {
    for (
      let news = differFromAbove(homes + 4 * first, codes + 2 * first, min<u32>(64, rows - first));
      news != 0;
      news &= news - 1
    ) {
      const row = first + <u32>ctz(news);
      const home = load<i32>(homes + 4 * row);
      // Adding zero turns -0 into 0.
      const value = load<f64>(numbers + 8 * <u32>load<u16>(codes + 2 * row)) + 0;
      if (home < 0) continue;
      if (isNaN(value)) continue;
      const bits = <Bits>(sizeof<Bits>() == 4 ? reinterpret<u32>(<f32>value) : reinterpret<u64>(value));
      const before = load<u32>(flags + 4 * home);
      const kept = select<Bits>(load<Bits>(firsts + sizeof<Bits>() * home), bits, before & filled);
      store<Bits>(firsts + sizeof<Bits>() * home, kept);
      store<u32>(flags + 4 * home, before | filled | (varying * <u32>(kept != bits)));
    }
  }
}

/** A bit for each of up to 64 rows. One that is like the row above, in the same household, tells nothing new. */
function differFromAbove(homes: usize, codes: usize, rows: u32): u64 {
  let bits: u64 = 0;
  for (let row: u32 = 0; row < rows; row += 8, homes += 32, codes += 16) {
    const inFirstFour = i32x4.ne(v128.load(homes), v128.load(homes - 4));
    const moved = i16x8.narrow_i32x4_s(inFirstFour, i32x4.ne(v128.load(homes, 16), v128.load(homes, 12)));
    bits |= (<u64>i16x8.bitmask(v128.or(moved, i16x8.ne(v128.load(codes), v128.load(codes - 2))))) << row;
  }
  return (bits | 1) & (u64.MAX_VALUE >> (64 - rows));
}

/** Writes how many households have one of the flags `wanted`, and the sum of their `counts`, in 32 bits each. */
export function countFlagged(flags: usize, size: u32, wanted: u32, counts: usize, totals: usize): void {
  let households: u32 = 0;
  let sum: u32 = 0;
  for (let home: u32 = 0; home < size; home++) {
    const isFlagged = <u32>((load<u32>(flags + 4 * home) & wanted) != 0);
    households += isFlagged;
    sum += isFlagged * load<u32>(counts + 4 * home);
  }
  store<u32>(totals, households);
  store<u32>(totals, sum, 4);
}
