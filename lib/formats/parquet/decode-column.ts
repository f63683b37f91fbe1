import type { SchemaElement } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { readPlain } from "hyparquet/src/plain.js";
import type { PageHeader } from "hyparquet/src/types.js";
import { uncompressSync } from "snappy";
import type { Column, ColumnType } from "./column";
import { physicalTypes } from "./plain";
import { readHybrid } from "./read-hybrid";

/**
 * Undoes `encodeColumn`, for a chunk of one data page and perhaps a dictionary. hyparquet's column reader would look up
 * every row's entry, and finding the entries again takes most of the time.
 */
export function decodeColumn(chunk: ArrayBuffer, element: SchemaElement, type: ColumnType): Column {
  const physicalType = physicalTypes[type];
  if (element.type !== physicalType) throw new Error(`Column ${element.name} is not stored as ${type}.`);
  const pages = pagesOf(chunk);
  const [dictionaryPage, dataPage] = pages.length === 1 ? [undefined, pages[0]] : pages;
  const dictionaryHeader = dictionaryPage?.header.dictionary_page_header;
  const dataHeader = dataPage?.header.data_page_header;
  if (!dataHeader || pages.length !== (dictionaryHeader ? 2 : 1)) {
    throw new Error(`Column ${element.name} was not written by this encoder.`);
  }

  const { bytes } = dataPage;
  const levelsEnd = 4 + bytes.readUInt32LE(0);
  const levels = readHybrid(bytes.subarray(4, levelsEnd), dataHeader.num_values, 1);
  const filled = sumOf(levels);
  const entries = dictionaryHeader ? dictionaryHeader.num_values : filled;
  const indices = dictionaryHeader ? readHybrid(bytes.subarray(levelsEnd + 1), filled, bytes[levelsEnd]!) : null;
  if (indices && !areBelow(indices, entries)) throw new Error(`Column ${element.name} is damaged.`);
  const codes = indices?.length === levels.length ? indices : codesOf(levels, indices, entries);
  const count = entries + (filled < levels.length ? 1 : 0);

  const plain = dictionaryHeader ? dictionaryPage.bytes : bytes.subarray(levelsEnd);
  if (type === "string") return { type, codes, bytes: plain, ...textsIn(plain, entries, count) };
  // Copied, so that the numbers are aligned.
  const reader = { view: new DataView(new Uint8Array(plain).buffer), offset: 0 };
  const numbers = new Float64Array(count).fill(NaN);
  numbers.set(readPlain(reader, physicalType, entries, 0) as ArrayLike<number>);
  return { type, codes, numbers };
}

function pagesOf(chunk: ArrayBuffer): { header: PageHeader; bytes: Buffer }[] {
  const reader = { view: new DataView(chunk), offset: 0 };
  const pages = [];
  while (reader.offset < chunk.byteLength) {
    const header = parquetHeader(reader);
    const compressed = new Uint8Array(chunk, reader.offset, header.compressed_page_size);
    reader.offset += compressed.length;
    pages.push({ header, bytes: uncompressSync(compressed, { asBuffer: true }) as Buffer });
  }
  return pages;
}

function sumOf(levels: Uint16Array): number {
  let sum = 0;
  for (let row = 0; row < levels.length; row++) sum += levels[row]!;
  return sum;
}

function areBelow(indices: Uint16Array, limit: number): boolean {
  for (let i = 0; i < indices.length; i++) if (indices[i]! >= limit) return false;
  return true;
}

/** Takes over the array of levels. Without `indices`, each value is an entry of its own. */
function codesOf(levels: Uint16Array, indices: Uint16Array | null, nullCode: number): Uint16Array {
  if (nullCode === 0) return levels;
  for (let row = 0, filled = 0; row < levels.length; row++) {
    levels[row] = levels[row] === 0 ? nullCode : indices ? indices[filled++]! : filled++;
  }
  return levels;
}

/** Each text follows its length. An entry past the last is NULL. */
function textsIn(plain: Buffer, texts: number, count: number): { starts: Int32Array; lengths: Int32Array } {
  const starts = new Int32Array(count);
  const lengths = new Int32Array(count).fill(-1);
  for (let entry = 0, at = 0; entry < texts; entry++) {
    const length = plain.readUInt32LE(at);
    starts[entry] = at + 4;
    lengths[entry] = length;
    at += 4 + length;
    if (at > plain.length) throw new RangeError("A text runs past the end of its page.");
  }
  return { starts, lengths };
}
