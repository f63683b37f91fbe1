import { compressSync } from "snappy";
import { ThriftWriter } from "./thrift";

export type Page = { header: Uint8Array; body: Uint8Array; uncompressedSize: number };

// The numbers, here and of the fields, are those of parquet.thrift.
export const encodings = { PLAIN: 0, RLE: 3, RLE_DICTIONARY: 8 };
const pageTypes = { DATA_PAGE: 0, DICTIONARY_PAGE: 2 };

export const compressDataPage = (bytes: Uint8Array, rows: number, encoding: "PLAIN" | "RLE_DICTIONARY"): Page =>
  compress(bytes, pageTypes.DATA_PAGE, (header) =>
    header
      .struct(5) // data_page_header
      .i32(1, rows) // num_values
      .i32(2, encodings[encoding]) // encoding
      .i32(3, encodings.RLE) // definition_level_encoding
      .i32(4, encodings.RLE) // repetition_level_encoding
      .end(),
  );

export const compressDictionaryPage = (bytes: Uint8Array, entries: number): Page =>
  compress(bytes, pageTypes.DICTIONARY_PAGE, (header) =>
    header
      .struct(7) // dictionary_page_header
      .i32(1, entries) // num_values
      .i32(2, encodings.PLAIN) // encoding
      .end(),
  );

function compress(bytes: Uint8Array, pageType: number, addDetails: (header: ThriftWriter) => ThriftWriter): Page {
  const body = compressSync(bytes);
  const header = new ThriftWriter()
    .i32(1, pageType) // type
    .i32(2, bytes.length) // uncompressed_page_size
    .i32(3, body.length); // compressed_page_size
  return { header: addDetails(header).end().take(), body, uncompressedSize: bytes.length };
}
