// An order lists the numbers of some earners, in 32 bits each. Each earner has a wage and a weight, which are doubles,
// and a stratum in one byte.

const DIGIT_BITS: u32 = 11;
export const COUNT_BYTES: u32 = 4 << DIGIT_BITS;

/** From the lowest wage up. Positive doubles sort as their bits do, so it is a radix sort. `spare` is as large as `order`. */
export function sortByWage(wages: usize, size: u32, order: usize, spare: usize, counts: usize): void {
  for (let i: u32 = 0; i < size; i++) store<u32>(order + 4 * i, i);
  for (let shift: u32 = 0; shift < 64; shift += 2 * DIGIT_BITS) {
    sortByDigit(wages, size, shift, order, spare, counts);
    sortByDigit(wages, size, shift + DIGIT_BITS, spare, order, counts);
  }
}

function sortByDigit(wages: usize, size: u32, shift: u32, from: usize, to: usize, counts: usize): void {
  memory.fill(counts, 0, COUNT_BYTES);
  for (let i: u32 = 0; i < size; i++) {
    const count = counts + 4 * inline.always(digitOf(wages, i, shift));
    store<u32>(count, load<u32>(count) + 1);
  }
  // Each count becomes the address at which its digit starts.
  for (let at = counts, start = to; at < counts + COUNT_BYTES; at += 4) {
    const count = load<u32>(at);
    store<usize>(at, start);
    start += 4 * count;
  }
  for (let rank: u32 = 0; rank < size; rank++) {
    const i = load<u32>(from + 4 * rank);
    const next = counts + 4 * inline.always(digitOf(wages, i, shift));
    store<u32>(load<usize>(next), i);
    store<usize>(next, load<usize>(next) + 4);
  }
}

function digitOf(wages: usize, i: u32, shift: u32): u32 {
  return (<u32>(load<u64>(wages + 8 * i) >> shift)) & ((1 << DIGIT_BITS) - 1);
}

// These move some of an order to its front, and say how many.

/** `members` has a bit for each earner. */
export function keepMembers(order: usize, size: u32, members: usize): u32 {
  let kept: u32 = 0;
  for (let rank: u32 = 0; rank < size; rank++) {
    const i = load<u32>(order + 4 * rank);
    store<u32>(order + 4 * kept, i);
    kept += ((<u32>load<u8>(members + i / 8)) >> (i & 7)) & 1;
  }
  return kept;
}

/** `wanted` has a bit for each stratum. */
export function keepStrata(order: usize, size: u32, strata: usize, wanted: u32): u32 {
  let kept: u32 = 0;
  for (let rank: u32 = 0; rank < size; rank++) {
    const i = load<u32>(order + 4 * rank);
    store<u32>(order + 4 * kept, i);
    kept += (wanted >> (<u32>load<u8>(strata + i))) & 1;
  }
  return kept;
}

export function weightOf(order: usize, size: u32, weights: usize): f64 {
  let total: f64 = 0;
  for (let rank: u32 = 0; rank < size; rank++) total += load<f64>(weights + 8 * load<u32>(order + 4 * rank));
  return total;
}

/** Twice the first rank past that share of the total weight, or one more where a rank ends within `slack` of it. */
export function splitAt(order: usize, size: u32, weights: usize, total: f64, share: f64, slack: f64): u32 {
  let below: f64 = 0;
  for (let rank: u32 = 0; rank < size; rank++) {
    below += load<f64>(weights + 8 * load<u32>(order + 4 * rank));
    if (abs(below / total - share) < slack) return 2 * rank + 1;
    if (below / total > share) return 2 * rank;
  }
  return 2 * size;
}

/**
 * `totals` has four lists of a double for each of `strataCount` strata: earners, weights, weighted wages and the last
 * wage. Wages beyond `low` and `high` count as those.
 */
export function tallyWages(
  order: usize,
  size: u32,
  wages: usize,
  weights: usize,
  strata: usize,
  low: f64,
  high: f64,
  totals: usize,
  strataCount: u32,
): void {
  const step = 8 * strataCount;
  for (let rank: u32 = 0; rank < size; rank++) {
    const i = load<u32>(order + 4 * rank);
    const at = totals + 8 * <u32>load<u8>(strata + i);
    const wage = min(max(load<f64>(wages + 8 * i), low), high);
    const weight = load<f64>(weights + 8 * i);
    store<f64>(at, load<f64>(at) + 1);
    store<f64>(at + step, load<f64>(at + step) + weight);
    store<f64>(at + 2 * step, load<f64>(at + 2 * step) + wage * weight);
    store<f64>(at + 3 * step, wage);
  }
}
