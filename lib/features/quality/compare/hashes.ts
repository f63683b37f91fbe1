// Fast hashes, which live only while two files are compared. They guard against chance, and not against a forger.

/** Spreads each bit of a 32-bit integer over all the others. */
export function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** Far above any number in a survey. */
const TEXT_SCALE = 2 ** 900;

/** 53 bits, so a changed text passes for the same once in 9 million billion times. */
export function hashOfText(bytes: Uint8Array, start = 0, end = bytes.length): number {
  let [high, low] = [end - start, ~(end - start)];
  for (let at = start; at < end; at++) {
    high = Math.imul(high ^ bytes[at]!, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x27d4eb2f);
    low ^= low >>> 13;
  }
  return ((scramble(high ^ scramble(low)) >>> 0) * 2 ** 21 + (scramble(low) >>> 11) + 1) * TEXT_SCALE;
}

/** Two 32-bit halves for each value, side by side. Another `seed` gives unrelated ones. */
export function hashesOf(values: Float64Array, seed: number): Int32Array {
  const hashes = new Int32Array(values.slice().buffer);
  for (let at = 0; at < hashes.length; at += 2) {
    const first = scramble(hashes[at]! ^ scramble(hashes[at + 1]! + scramble(seed + 1)));
    hashes[at + 1] = scramble(hashes[at + 1]! + scramble(first + seed));
    hashes[at] = first;
  }
  return hashes;
}
