// Positive numbers by their size, in four classes for each doubling. A class is the top bits of a float, which are
// much cheaper than a logarithm.

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);
const DROPPED_BITS = 21;

export const SIZE_CLASSES = 2 ** (31 - DROPPED_BITS);

export function sizeClassOf(positive: number): number {
  float[0] = positive;
  return bits[0]! >> DROPPED_BITS;
}

export function startOfClass(sizeClass: number): number {
  bits[0] = sizeClass << DROPPED_BITS;
  return float[0]!;
}
