import type { PageBuffer } from "./page-buffer";

// Parquet's RLE/bit-packing hybrid, which holds both the NULL flags and the dictionary indices of a page.

/** A shorter run saves less than the two headers that it costs. */
const MIN_RUN = 24;

export function writeRun(page: PageBuffer, value: number, count: number, bitWidth: number): void {
  page.varint(count << 1);
  for (let shift = 0; shift < bitWidth; shift += 8) page.byte((value >>> shift) & 0xff);
}

/** Bits that are already packed, eight to a byte. */
export function writeBitmap(page: PageBuffer, bitmap: Uint8Array): void {
  page.varint((bitmap.length << 1) | 1);
  page.bytes.set(bitmap, page.length);
  page.length += bitmap.length;
}

export function writeHybrid(page: PageBuffer, values: Uint16Array, bitWidth: number): void {
  for (let at = 0; at < values.length;) {
    const start = nextRun(values, at);
    writePacked(page, values, at, start, bitWidth);
    if (start === values.length) return;
    at = endOfRun(values, start);
    writeRun(page, values[start]!, at - start, bitWidth);
  }
}

/** Where the next run starts, or else the end. Values are packed in eights, so only every eighth place will do. */
function nextRun(values: Uint16Array, from: number): number {
  for (let at = from; at + MIN_RUN <= values.length; at += 8) {
    const value = values[at]!;
    // Three probes, joined without a branch, dismiss almost every place in a column that has no runs.
    const difference = (values[at + 7]! ^ value) | (values[at + 15]! ^ value) | (values[at + MIN_RUN - 1]! ^ value);
    if (difference === 0 && endOfRun(values, at, at + MIN_RUN) === at + MIN_RUN) return at;
  }
  return values.length;
}

function endOfRun(values: Uint16Array, start: number, limit = values.length): number {
  const value = values[start];
  let end = start;
  while (end < limit && values[end] === value) end++;
  return end;
}

function writePacked(page: PageBuffer, values: Uint16Array, from: number, to: number, bitWidth: number): void {
  if (from === to) return;
  const eights = (to - from + 7) >>> 3;
  page.varint((eights << 1) | 1);
  const quickEights = bitWidth <= 8 ? (to - from) >>> 3 : 0;
  packEights(page, values, from, quickEights, bitWidth);
  packSingly(page, values, from + 8 * quickEights, to, bitWidth);
}

/** Most columns have under 257 values. Then four indices fit a word, and eight take two stores. */
function packEights(page: PageBuffer, values: Uint16Array, from: number, eights: number, width: number): void {
  const { view } = page;
  let at = page.length;
  for (let i = from, end = from + 8 * eights; i < end; i += 8, at += width) {
    const low = values[i]! | ((values[i + 1]! | ((values[i + 2]! | (values[i + 3]! << width)) << width)) << width);
    const high = values[i + 4]! | ((values[i + 5]! | ((values[i + 6]! | (values[i + 7]! << width)) << width)) << width);
    // In two steps, because JavaScript takes a shift by 32 for none.
    view.setInt32(at, low | ((high << (2 * width)) << (2 * width)), true);
    view.setInt32(at + 4, high >>> (32 - 4 * width), true);
  }
  page.length = at;
}

function packSingly(page: PageBuffer, values: Uint16Array, from: number, to: number, width: number): void {
  const { view } = page;
  const end = page.length + ((to - from + 7) >>> 3) * width;
  let at = page.length;
  let pending = 0;
  let pendingBits = 0;
  for (let i = from; i < to; i++) {
    pending |= values[i]! << pendingBits;
    pendingBits += width;
    if (pendingBits >= 16) {
      view.setUint16(at, pending, true);
      at += 2;
      pending >>>= 16;
      pendingBits -= 16;
    }
  }
  // What is left, then zeros to the end of the last eight.
  for (; at < end; at += 2, pending = 0) view.setUint16(at, pending, true);
  page.length = end;
}
