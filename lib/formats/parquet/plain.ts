import type { Column, ColumnType, TextColumn } from "./column";
import type { PageBuffer } from "./page-buffer";

export const physicalTypes = {
  byte: "INT32",
  short: "INT32",
  integer: "INT32",
  float: "FLOAT",
  double: "DOUBLE",
  string: "BYTE_ARRAY",
} as const satisfies Record<ColumnType, string>;

/** Below this, a call into native code costs more than copying a word at a time. */
const NATIVE_COPY_BYTES = 64;

export function plainSize(column: Column, entries: Uint16Array): number {
  if (column.type !== "string") return entries.length * (column.type === "double" ? 8 : 4);
  const { lengths } = column;
  let size = 4 * entries.length;
  for (let i = 0; i < entries.length; i++) size += lengths[entries[i]!]!;
  return size;
}

/** The given entries of the column, none of them NULL, in Parquet's PLAIN encoding. */
export function writePlain(page: PageBuffer, column: Column, entries: Uint16Array): void {
  const size = plainSize(column, entries);
  page.reserve(size);
  if (column.type === "string") writeTexts(page, column, entries);
  else if (column.type === "double") writeDoubles(page, column.numbers, entries);
  else if (column.type === "float") writeFloats(page, column.numbers, entries);
  else writeIntegers(page, column.numbers, entries);
  page.length += size;
}

function writeDoubles({ view, length }: PageBuffer, numbers: Float64Array, entries: Uint16Array): void {
  for (let i = 0; i < entries.length; i++) view.setFloat64(length + 8 * i, numbers[entries[i]!]!, true);
}

function writeFloats({ view, length }: PageBuffer, numbers: Float64Array, entries: Uint16Array): void {
  for (let i = 0; i < entries.length; i++) view.setFloat32(length + 4 * i, numbers[entries[i]!]!, true);
}

function writeIntegers({ view, length }: PageBuffer, numbers: Float64Array, entries: Uint16Array): void {
  for (let i = 0; i < entries.length; i++) view.setInt32(length + 4 * i, numbers[entries[i]!]!, true);
}

function writeTexts(page: PageBuffer, { bytes, starts, lengths }: TextColumn, entries: Uint16Array): void {
  const source = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const target = page.view;
  for (let i = 0, at = page.length; i < entries.length; i++) {
    const start = starts[entries[i]!]!;
    const length = lengths[entries[i]!]!;
    target.setInt32(at, length, true);
    at += 4;
    if (length >= NATIVE_COPY_BYTES) {
      bytes.copy(page.bytes, at, start, start + length);
    } else {
      let k = 0;
      for (; k + 4 <= length; k += 4) target.setInt32(at + k, source.getInt32(start + k, true), true);
      for (; k < length; k++) target.setUint8(at + k, source.getUint8(start + k));
    }
    at += length;
  }
}
