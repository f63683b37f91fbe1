// From a variable's different cells to doubles, NaN where missing.

/**
 * A cell is a number if it is below `missing` and is not `alsoMissing`. Says whether any is above `missing`, as the
 * lettered missing values are.
 */
export function decodeNumbers(
  cells: usize,
  count: u32,
  width: u32,
  isWhole: bool,
  littleEndian: bool,
  missing: f64,
  alsoMissing: f64,
  numbers: usize,
): u32 {
  let hasLettered: u32 = 0;
  for (let entry: u32 = 0; entry < count; entry++) {
    const value = inline.always(numberIn(cells + max<u32>(4, width) * entry, width, isWhole, littleEndian));
    const isNumber = value < missing && value > -Infinity && value != alsoMissing;
    store<f64>(numbers + 8 * entry, isNumber ? value : NaN);
    hasLettered |= <u32>(value > missing && value < Infinity);
  }
  return hasLettered;
}

function numberIn(cell: usize, width: u32, isWhole: bool, littleEndian: bool): f64 {
  // The cell's bytes, from the most significant, at the top of 64 bits.
  const bits = littleEndian ? load<i64>(cell) << (64 - 8 * width) : bswap(load<i64>(cell));
  if (isWhole) return <f64>(bits >> (64 - 8 * width));
  return width == 8 ? reinterpret<f64>(bits) : reinterpret<f32>(<i32>(bits >> 32));
}
