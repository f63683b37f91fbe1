import { compressSync } from "snappy";

export type Page = { header: Uint8Array; body: Uint8Array; uncompressedSize: number };

const pageTypes = { DATA_PAGE: 0, DICTIONARY_PAGE: 2 };
const encodings = { PLAIN: 0, RLE: 3, RLE_DICTIONARY: 8 };

export function compressDataPage(bytes: Uint8Array, rows: number, encoding: "PLAIN" | "RLE_DICTIONARY"): Page {
  return compress(bytes, pageTypes.DATA_PAGE, 5, [rows, encodings[encoding], encodings.RLE, encodings.RLE]);
}

export function compressDictionaryPage(bytes: Uint8Array, entries: number): Page {
  return compress(bytes, pageTypes.DICTIONARY_PAGE, 7, [entries, encodings.PLAIN]);
}

// A page header is three integers and then a struct of integers, in Thrift's compact protocol. A library would
// spend longer on it than Snappy spends on a typical page.
const [STOP, I32, STRUCT] = [0, 5, 12];

/** A field opens with its type and how far its id is from the one before. */
const fieldHeader = (type: number, idStep: number): number => (idStep << 4) | type;

function compress(bytes: Uint8Array, pageType: number, detailsId: number, details: number[]): Page {
  const body = compressSync(bytes);
  const header: number[] = [];
  appendIntegers(header, [pageType, bytes.length, body.length]);
  header.push(fieldHeader(STRUCT, detailsId - 3));
  appendIntegers(header, details);
  header.push(STOP, STOP);
  return { header: Uint8Array.from(header), body, uncompressedSize: bytes.length };
}

/** Consecutive fields, none negative, as zigzag varints. */
function appendIntegers(header: number[], values: number[]): void {
  for (const value of values) {
    header.push(fieldHeader(I32, 1));
    let rest = value << 1;
    for (; rest >>> 7 !== 0; rest >>>= 7) header.push((rest & 0x7f) | 0x80);
    header.push(rest);
  }
}
