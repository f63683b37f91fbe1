/** A choice of rows, one bit each, so that choices combine 32 rows at a step. No function here changes its input. */
export type Mask = Int32Array;

export const emptyMask = (rows: number): Mask => new Int32Array(Math.ceil(rows / 32));

export const fullMask = (rows: number): Mask =>
  emptyMask(rows).map((_, word) => -1 >>> Math.max(0, 32 * (word + 1) - rows));

export const isChosen = (mask: Mask, row: number): boolean => ((mask[row >>> 5]! >>> (row & 31)) & 1) === 1;

export function intersection(a: Mask, b: Mask): Mask {
  const mask = new Int32Array(a.length);
  for (let word = 0; word < mask.length; word++) mask[word] = a[word]! & b[word]!;
  return mask;
}

export function union(a: Mask, b: Mask): Mask {
  const mask = new Int32Array(a.length);
  for (let word = 0; word < mask.length; word++) mask[word] = a[word]! | b[word]!;
  return mask;
}

export function difference(a: Mask, b: Mask): Mask {
  const mask = new Int32Array(a.length);
  for (let word = 0; word < mask.length; word++) mask[word] = a[word]! & ~b[word]!;
  return mask;
}

/** From 0 or 1 for each entry of a column to a bit for each row. */
export function spread(byEntry: Uint8Array, codes: Uint16Array): Mask {
  const mask = emptyMask(codes.length);
  let row = 0;
  // Four rows at a step take half the time of one.
  for (const end = codes.length - 3; row < end; row += 4) {
    const low = byEntry[codes[row]!]! | (byEntry[codes[row + 1]!]! << 1);
    const high = byEntry[codes[row + 2]!]! | (byEntry[codes[row + 3]!]! << 1);
    mask[row >>> 5]! |= (low | (high << 2)) << (row & 31);
  }
  for (; row < codes.length; row++) mask[row >>> 5]! |= byEntry[codes[row]!]! << (row & 31);
  return mask;
}

/** Counts the bits of each word in pairs, then in fours, then in bytes. */
export function countChosen(mask: Mask): number {
  let count = 0;
  for (let word = 0; word < mask.length; word++) {
    const pairs = (mask[word]! - ((mask[word]! >>> 1) & 0x55555555)) | 0;
    const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

export function sumChosen(mask: Mask, values: Float64Array): number {
  let sum = 0;
  for (let word = 0; word < mask.length; word++) {
    for (let bits = mask[word]!; bits !== 0; bits &= bits - 1) sum += values[32 * word + lowestBit(bits)]!;
  }
  return sum;
}

export function forEachChosen(mask: Mask, visit: (row: number) => void): void {
  for (let word = 0; word < mask.length; word++) {
    for (let bits = mask[word]!; bits !== 0; bits &= bits - 1) visit(32 * word + lowestBit(bits));
  }
}

/** Adds each chosen row that has a weight to the totals of its stratum. */
export function tallyChosen(
  mask: Mask,
  weights: Float64Array,
  strata: Uint8Array,
  { rows, weights: sums }: { rows: Float64Array; weights: Float64Array },
): void {
  for (let word = 0; word < mask.length; word++) {
    for (let bits = mask[word]!; bits !== 0; bits &= bits - 1) {
      const row = 32 * word + lowestBit(bits);
      if (weights[row] === 0) continue;
      rows[strata[row]!]!++;
      sums[strata[row]!]! += weights[row]!;
    }
  }
}

/** The chosen rows that pass the test. */
export function narrowed(chosen: Mask, test: (row: number) => boolean): Mask {
  const mask = new Int32Array(chosen.length);
  for (let word = 0; word < mask.length; word++) {
    for (let bits = chosen[word]!; bits !== 0; bits &= bits - 1) {
      if (test(32 * word + lowestBit(bits))) mask[word]! |= bits & -bits;
    }
  }
  return mask;
}
