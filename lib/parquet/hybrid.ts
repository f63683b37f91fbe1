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
  page.reserve(bitmap.length);
  page.bytes.set(bitmap, page.length);
  page.length += bitmap.length;
}

export function writeHybrid(page: PageBuffer, values: Uint16Array, bitWidth: number): void {
  let packedFrom = 0;
  // Values are packed in eights, so a run can only begin at every eighth one.
  for (let at = 0; at + MIN_RUN <= values.length;) {
    const value = values[at]!;
    let end = at + 1;
    // Three probes, joined without a branch, dismiss almost every place in a column that has no runs.
    if (((values[at + 7]! ^ value) | (values[at + 15]! ^ value) | (values[at + MIN_RUN - 1]! ^ value)) === 0) {
      while (end < values.length && values[end] === value) end++;
    }
    if (end - at < MIN_RUN) {
      at += 8;
      continue;
    }
    writePacked(page, values, packedFrom, at, bitWidth);
    writeRun(page, value, end - at, bitWidth);
    packedFrom = at = end;
  }
  writePacked(page, values, packedFrom, values.length, bitWidth);
}

function writePacked(page: PageBuffer, values: Uint16Array, from: number, to: number, bitWidth: number): void {
  if (from === to) return;
  const eights = (to - from + 7) >>> 3;
  page.varint((eights << 1) | 1);
  page.reserve(eights * bitWidth + 2);
  const { view } = page;
  const end = page.length + eights * bitWidth;
  let at = page.length;
  let pending = 0;
  let pendingBits = 0;
  for (let i = from; i < to; i++) {
    pending |= values[i]! << pendingBits;
    pendingBits += bitWidth;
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
