// A column's different numbers are doubles, NaN where missing. `rows` has the count of each, in 32 bits.

@unmanaged
class Totals {
  rows!: f64;
  sum!: f64;
  sumOfSizes!: f64;
  lowest!: f64;
  lowestRows!: f64;
  highest!: f64;
  highestRows!: f64;
}

export function addToTotals(numbers: usize, rows: usize, entries: u32, at: usize): void {
  const totals = changetype<Totals>(at);
  for (let entry: u32 = 0; entry < entries; entry++) {
    const value = load<f64>(numbers + 8 * entry);
    const count = <f64>load<u32>(rows + 4 * entry);
    if (isNaN(value)) continue;
    totals.rows += count;
    totals.sum += value * count;
    totals.sumOfSizes += abs(value) * count;
    if (value < totals.lowest) {
      totals.lowest = value;
      totals.lowestRows = 0;
    }
    if (value > totals.highest) {
      totals.highest = value;
      totals.highestRows = 0;
    }
    if (value == totals.lowest) totals.lowestRows += count;
    if (value == totals.highest) totals.highestRows += count;
  }
}

/** Numbers that share their sign, exponent and first binary digits share a hint. */
const HINT_SHIFT: u32 = 14;
export const HINT_BYTES: u32 = 4 << (32 - HINT_SHIFT);

/**
 * The value's place on a scale of ascending doubles: twice the index of one that it equals, or the odd number between
 * two. `hints` starts as zeros, and learns where to look.
 */
export function placeOn(scale: usize, size: i32, hints: usize, value: f64): i32 {
  const hint = hints + 4 * (reinterpret<u32>(<f32>value) >> HINT_SHIFT);
  let index = load<i32>(hint);
  if (index == 0) {
    for (let step = 1 << (31 - clz(size)); step > 0; step >>= 1)
      if (index + step <= size && load<f64>(scale + 8 * (index + step - 1)) < value) index += step;
    store<i32>(hint, index);
  }
  while (index < size && load<f64>(scale + 8 * index) < value) index++;
  while (index > 0 && load<f64>(scale + 8 * (index - 1)) >= value) index--;
  return 2 * index - <i32>(index == size || load<f64>(scale + 8 * index) != value);
}

/**
 * Lists each place that a number has, followed by its rows, in 32 bits each. Says how many places there are. The list
 * starts with `listed` earlier ones.
 * `tally` has 32 bits of zeros for each place from -1, and is left so.
 */
export function countByPlace(
  numbers: usize,
  rows: usize,
  entries: u32,
  scale: usize,
  size: i32,
  hints: usize,
  tally: usize,
  list: usize,
  listed: u32,
): u32 {
  let end = list + 8 * listed;
  for (let at = list; at < end; at += 8) store<u32>(tally + 4 * (load<i32>(at) + 1), load<u32>(at, 4));
  for (let entry: u32 = 0; entry < entries; entry++) {
    const value = load<f64>(numbers + 8 * entry);
    if (isNaN(value)) continue;
    const place = inline.always(placeOn(scale, size, hints, value));
    const before = load<u32>(tally + 4 * (place + 1));
    store<u32>(tally + 4 * (place + 1), before + load<u32>(rows + 4 * entry));
    store<i32>(end, place);
    end += 8 * <u32>(before == 0);
  }
  for (let at = list; at < end; at += 8) {
    const count = tally + 4 * (load<i32>(at) + 1);
    store<u32>(at, load<u32>(count), 4);
    store<u32>(count, 0);
  }
  return <u32>(end - list) / 8;
}
