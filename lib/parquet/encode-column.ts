import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { compressSync } from "snappy";
import { entryCount, type Column } from "./column";
import { writeBitmap, writeHybrid, writeRun } from "./hybrid";
import { PageBuffer } from "./page-buffer";
import { physicalTypes, plainSize, writePlain } from "./plain";

/** With more entries the indices take more room than Snappy leaves of the plain values. */
const MAX_DICTIONARY_ENTRIES = 8000;
/** Long texts that repeat stay in a dictionary of any size rather than be written out for each row. */
const MAX_PLAIN_BYTES = 32 << 20;

type PageHeader = Parameters<typeof writePageHeader>[1];

type Page = { header: Uint8Array; body: Uint8Array; uncompressedSize: number };

/** A column chunk, ready to be written to any number of files. */
export type EncodedColumn = {
  source: Column;
  /** The source's entries that are not NULL. */
  filled: Uint16Array;
  nulls: number;
  dictionaryPage: Page | null;
  dataPage: Page;
};

// Encoding is synchronous, so one set of working buffers serves the whole thread.
const page = new PageBuffer();
const rowValues = new Uint16Array(1 << 16);
const bitmap = new Uint8Array(1 << 13);
const valueOfEntry = new Int32Array(1 << 16);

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
  writeLevels(rows, 0);
  return { source: column, filled, nulls: rows, dictionaryPage: null, dataPage: dataPage(rows, "PLAIN") };
}

function encodePlain(column: Column, filled: Uint16Array): EncodedColumn | null {
  const rows = column.codes.length;
  const entries = dropNulls(column, filled, "entry");
  if (plainSize(column, entries) > MAX_PLAIN_BYTES) return null;
  writeLevels(rows, entries.length);
  writePlain(page, column, entries);
  const nulls = rows - entries.length;
  return { source: column, filled, nulls, dictionaryPage: null, dataPage: dataPage(rows, "PLAIN") };
}

function encodeWithDictionary(column: Column, filled: Uint16Array): EncodedColumn {
  const rows = column.codes.length;
  const indices = dropNulls(column, filled, "index");
  const bitWidth = Math.max(1, 32 - Math.clz32(filled.length - 1));
  writeLevels(rows, indices.length);
  page.byte(bitWidth);
  // A constant is one run, with no need to look at the rows.
  if (filled.length === 1) writeRun(page, 0, indices.length, bitWidth);
  else writeHybrid(page, indices, bitWidth);
  return {
    source: column,
    filled,
    nulls: rows - indices.length,
    dataPage: dataPage(rows, "RLE_DICTIONARY"),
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

/** For each row that is not NULL, its entry or that entry's index in `filled`. Marks those rows in `bitmap`. */
function dropNulls(column: Column, filled: Uint16Array, as: "entry" | "index"): Uint16Array {
  const { codes } = column;
  // Without NULLs, codes, entries and indices are the same numbers.
  if (filled.length === entryCount(column)) return codes;
  valueOfEntry.fill(-1, 0, entryCount(column));
  for (let index = 0; index < filled.length; index++) {
    valueOfEntry[filled[index]!] = as === "index" ? index : filled[index]!;
  }
  return rowValues.subarray(0, gatherRows(codes));
}

/** Who answers a question is close to random, so this loop has no branch on it: it always stores, and may not advance. */
function gatherRows(codes: Uint16Array): number {
  let count = 0;
  for (let first = 0; first < codes.length; first += 8) {
    let flags = 0;
    for (let bit = 0, bits = Math.min(8, codes.length - first); bit < bits; bit++) {
      const value = valueOfEntry[codes[first + bit]!]!;
      const isFilled = ~value >>> 31;
      rowValues[count] = value;
      count += isFilled;
      flags |= isFilled << bit;
    }
    bitmap[first >>> 3] = flags;
  }
  return count;
}

/** Definition levels, which open a data page: 1 for a value and 0 for NULL, after their length in bytes. */
function writeLevels(rows: number, filledRows: number): void {
  page.length = 4;
  if (filledRows === 0 || filledRows === rows) writeRun(page, filledRows === 0 ? 0 : 1, rows, 1);
  else writeBitmap(page, bitmap.subarray(0, (rows + 7) >>> 3));
  page.view.setInt32(0, page.length - 4, true);
}

const dataPage = (rows: number, encoding: "PLAIN" | "RLE_DICTIONARY"): Page =>
  finishPage({
    type: "DATA_PAGE",
    data_page_header: {
      num_values: rows,
      encoding,
      definition_level_encoding: "RLE",
      repetition_level_encoding: "RLE",
    },
  });

function dictionaryPage(column: Column, filled: Uint16Array): Page {
  writePlain(page, column, filled);
  return finishPage({
    type: "DICTIONARY_PAGE",
    dictionary_page_header: { num_values: filled.length, encoding: "PLAIN" },
  });
}

function finishPage(header: Omit<PageHeader, "uncompressed_page_size" | "compressed_page_size">): Page {
  const uncompressed = page.take();
  const body = compressSync(uncompressed);
  const thrift = new ByteWriter(48);
  writePageHeader(thrift, {
    ...header,
    uncompressed_page_size: uncompressed.length,
    compressed_page_size: body.length,
  });
  return { header: thrift.getBytes(), body, uncompressedSize: uncompressed.length };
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
