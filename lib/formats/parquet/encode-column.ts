import { bytesOf, LoopMemory, type Address } from "@/lib/formats/loop-memory";
import { entryCount, physicalTypes, type Column } from "./column";
import { compressDataPage, compressDictionaryPage, type Page } from "./page";

/** With more entries the indices take more room than Snappy leaves of the plain values. */
const MAX_DICTIONARY_ENTRIES = 8000;
/** Long texts that repeat stay in a dictionary of any size rather than be written out for each row. */
const MAX_PLAIN_BYTES = 32 << 20;
/** Enough for the levels and indices of the largest row group. */
const PAGE_BYTES = 1 << 18;

/** A column chunk, ready to be written to any number of files. */
export type EncodedColumn = {
  source: Column;
  /** The source's entries that are not NULL. */
  filled: Uint16Array;
  nulls: number;
  dictionaryPage: Page | null;
  dataPage: Page;
};

/** A value for each row of a column that is not NULL, and a bit for each row. */
type FilledRows = { values: Address; count: number; bitmap: Address };

/** Values that take `size` bytes. `write` returns where they end. */
type Values = { size: number; write(at: Address): Address };

// Encoding is synchronous, so one memory serves the whole thread.
const memory = new LoopMemory();
const { loops } = memory;

/**
 * `original` is the encoding of the column that this one was cast from. A cast changes entries and never codes,
 * so the data page, which is nearly all of the work, can usually be shared.
 */
export function encodeColumn(column: Column, original?: EncodedColumn): EncodedColumn {
  if (original && isStoredAlike(column, original.source)) return original;
  memory.clear();
  const filled = filledEntries(column);
  if (original?.dictionaryPage && original.source.codes === column.codes && areEqual(filled, original.filled)) {
    return { ...original, source: column, dictionaryPage: dictionaryPage(column, filled) };
  }
  const isPlain = filled.length === 0 || filled.length > MAX_DICTIONARY_ENTRIES;
  return (isPlain ? encodePlain(column, filled) : null) ?? encodeWithDictionary(column, filled);
}

function encodePlain(column: Column, filled: Uint16Array): EncodedColumn | null {
  const rows = dropNulls(column, filled, "entry");
  const values = plainValues(column, rows.values, rows.count);
  if (values.size > MAX_PLAIN_BYTES) return null;
  return { source: column, filled, ...dataPage(column, rows, values, "PLAIN"), dictionaryPage: null };
}

function encodeWithDictionary(column: Column, filled: Uint16Array): EncodedColumn {
  const rows = dropNulls(column, filled, "index");
  const write = (at: Address): Address => loops.writeIndices(at, rows.values, rows.count, filled.length);
  const data = dataPage(column, rows, { size: 0, write }, "RLE_DICTIONARY");
  return { source: column, filled, ...data, dictionaryPage: dictionaryPage(column, filled) };
}

function dataPage(
  { codes: { length: rows } }: Column,
  { count, bitmap }: FilledRows,
  { size, write }: Values,
  encoding: "PLAIN" | "RLE_DICTIONARY",
): Pick<EncodedColumn, "nulls" | "dataPage"> {
  const body = written({ size: PAGE_BYTES + size, write: (at) => write(loops.writeLevels(at, rows, count, bitmap)) });
  return { nulls: rows - count, dataPage: compressDataPage(body, rows, encoding) };
}

const dictionaryPage = (column: Column, filled: Uint16Array): Page =>
  compressDictionaryPage(written(plainValues(column, memory.put(filled), filled.length)), filled.length);

function written({ size, write }: Values): Uint8Array {
  const at = memory.reserve(size);
  return memory.view(Uint8Array, at, write(at) - at);
}

function filledEntries(column: Column): Uint16Array {
  const entries = entryCount(column);
  const filled = memory.reserve(2 * entries);
  const count =
    column.type === "string"
      ? loops.listTexts(memory.put(column.lengths), entries, filled)
      : loops.listNumbers(memory.put(column.numbers), entries, filled);
  return memory.view(Uint16Array, filled, count).slice();
}

/** A row's value is its entry's index in `filled`, or else the entry itself. */
function dropNulls(column: Column, filled: Uint16Array, as: "index" | "entry"): FilledRows {
  const [rows, entries] = [column.codes.length, entryCount(column)];
  const bitmap = memory.reserve(rows / 8);
  // A constant's rows are never read.
  if (filled.length === 0 || entries === 1) return { values: bitmap, count: filled.length * rows, bitmap };
  // The values take the place of the codes. Without NULLs they are the same numbers.
  const values = memory.put(column.codes);
  if (filled.length === entries) return { values, count: rows, bitmap };
  if (filled.length === entries - 1 && as === "index") {
    let entry = 0;
    while (filled[entry] === entry) entry++;
    return { values, count: loops.dropEntry(values, rows, entry, values, bitmap), bitmap };
  }

  const table = memory.reserve(2 << 16);
  loops.valueEntries(memory.put(filled), filled.length, entries, as === "index", table);
  return { values, count: loops.dropNulls(values, rows, table, values, bitmap), bitmap };
}

/** Of the `count` entries that are listed at `entries`. */
function plainValues(column: Column, entries: Address, count: number): Values {
  if (column.type === "string") {
    const [bytes, starts, lengths] = [memory.put(column.bytes), memory.put(column.starts), memory.put(column.lengths)];
    const size = loops.sizeOfTexts(entries, count, lengths);
    return { size, write: (at) => loops.writeTexts(at, entries, count, bytes, starts, lengths) };
  }
  const numbers = memory.put(column.numbers);
  const type = physicalTypes[column.type];
  const write = { DOUBLE: loops.writeDoubles, FLOAT: loops.writeFloats, INT32: loops.writeIntegers }[type];
  return { size: count * (type === "DOUBLE" ? 8 : 4), write: (at) => write(at, entries, count, numbers) };
}

/** Parquet stores bytes and shorts as 32-bit integers too, so widening them changes nothing in the pages. */
const isStoredAlike = (a: Column, b: Column): boolean =>
  a === b ||
  (a.type !== "string" &&
    b.type !== "string" &&
    a.codes === b.codes &&
    a.numbers === b.numbers &&
    physicalTypes[a.type] === physicalTypes[b.type]);

const areEqual = (a: Uint16Array, b: Uint16Array): boolean => Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
