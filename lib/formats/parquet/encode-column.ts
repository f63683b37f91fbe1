import { entryCount, type Column } from "./column";
import { dropNulls, type FilledRows } from "./drop-nulls";
import { writeBitmap, writeHybrid, writeRun } from "./hybrid";
import { compressDataPage, compressDictionaryPage, type Page } from "./page";
import { PageBuffer } from "./page-buffer";
import { physicalTypes, plainSize, writePlain } from "./plain";

/** With more entries the indices take more room than Snappy leaves of the plain values. */
const MAX_DICTIONARY_ENTRIES = 8000;
/** Long texts that repeat stay in a dictionary of any size rather than be written out for each row. */
const MAX_PLAIN_BYTES = 32 << 20;

/** A column chunk, ready to be written to any number of files. */
export type EncodedColumn = {
  source: Column;
  /** The source's entries that are not NULL. */
  filled: Uint16Array;
  nulls: number;
  dictionaryPage: Page | null;
  dataPage: Page;
};

// Encoding is synchronous, so one buffer serves the whole thread.
const page = new PageBuffer();

/**
 * `original` is the encoding of the column that this one was cast from. A cast changes entries and never codes,
 * so the data page, which is nearly all of the work, can usually be shared.
 */
export function encodeColumn(column: Column, original?: EncodedColumn): EncodedColumn {
  if (original && isStoredAlike(column, original.source)) return original;
  const filled = filledEntries(column);
  if (original?.dictionaryPage && original.source.codes === column.codes && areEqual(filled, original.filled)) {
    return { ...original, source: column, dictionaryPage: dictionaryPage(column, filled) };
  }
  if (filled.length === 0) return encodeNulls(column, filled);
  const plain = filled.length > MAX_DICTIONARY_ENTRIES ? encodePlain(column, filled) : null;
  return plain ?? encodeWithDictionary(column, filled);
}

function encodeNulls(column: Column, filled: Uint16Array): EncodedColumn {
  const rows = column.codes.length;
  writeLevels(rows, null);
  return {
    source: column,
    filled,
    nulls: rows,
    dictionaryPage: null,
    dataPage: compressDataPage(page.take(), rows, "PLAIN"),
  };
}

function encodePlain(column: Column, filled: Uint16Array): EncodedColumn | null {
  const rows = column.codes.length;
  const filledRows = dropNulls(column.codes, entryCount(column), filled, "entry");
  const entries = filledRows.values;
  if (plainSize(column, entries) > MAX_PLAIN_BYTES) return null;
  writeLevels(rows, filledRows);
  writePlain(page, column, entries);
  const nulls = rows - entries.length;
  return {
    source: column,
    filled,
    nulls,
    dictionaryPage: null,
    dataPage: compressDataPage(page.take(), rows, "PLAIN"),
  };
}

function encodeWithDictionary(column: Column, filled: Uint16Array): EncodedColumn {
  const rows = column.codes.length;
  const filledRows = dropNulls(column.codes, entryCount(column), filled, "index");
  const indices = filledRows.values;
  const bitWidth = Math.max(1, 32 - Math.clz32(filled.length - 1));
  writeLevels(rows, filledRows);
  page.byte(bitWidth);
  // A constant is one run, with no need to look at the rows.
  if (filled.length === 1) writeRun(page, 0, indices.length, bitWidth);
  else writeHybrid(page, indices, bitWidth);
  return {
    source: column,
    filled,
    nulls: rows - indices.length,
    dataPage: compressDataPage(page.take(), rows, "RLE_DICTIONARY"),
    dictionaryPage: dictionaryPage(column, filled),
  };
}

function filledEntries(column: Column): Uint16Array {
  const filled = new Uint16Array(entryCount(column));
  let count = 0;
  if (column.type === "string") {
    for (let entry = 0; entry < filled.length; entry++) if (column.lengths[entry]! >= 0) filled[count++] = entry;
  } else {
    for (let entry = 0; entry < filled.length; entry++)
      if (!Number.isNaN(column.numbers[entry])) filled[count++] = entry;
  }
  return filled.subarray(0, count);
}

/** Definition levels, which open a data page: 1 for a value and 0 for NULL, after their length in bytes. */
function writeLevels(rows: number, filledRows: FilledRows | null): void {
  page.length = 4;
  if (filledRows && filledRows.values.length < rows) writeBitmap(page, filledRows.bitmap);
  else writeRun(page, filledRows ? 1 : 0, rows, 1);
  page.view.setInt32(0, page.length - 4, true);
}

function dictionaryPage(column: Column, filled: Uint16Array): Page {
  writePlain(page, column, filled);
  return compressDictionaryPage(page.take(), filled.length);
}

/** Parquet stores bytes and shorts as 32-bit integers too, so widening them changes nothing in the pages. */
const isStoredAlike = (a: Column, b: Column): boolean =>
  a === b ||
  (a.type !== "string" &&
    b.type !== "string" &&
    a.codes === b.codes &&
    a.numbers === b.numbers &&
    physicalTypes[a.type] === physicalTypes[b.type]);

const areEqual = (a: Uint16Array, b: Uint16Array): boolean => a.length === b.length && a.every((v, i) => v === b[i]);
