import type { EncodedColumn } from "./encode-column";
import type { Page } from "./page";

/** In bytes: as stored, of those the dictionary page's, and before compression. */
export type ChunkSize = { stored: number; dictionary: number; full: number; nulls: number };

/** Some columns of a row group as they lie in a file: one after another, each with its dictionary page first. */
export type Chunks = { rows: number; bytes: Buffer; sizes: ChunkSize[] };

const storedSize = (page: Page | null): number => (page ? page.header.length + page.body.length : 0);
const fullSize = (page: Page | null): number => (page ? page.header.length + page.uncompressedSize : 0);

/** New memory for each row group would cost more than filling it. */
let room = Buffer.alloc(0);

function joined(pages: readonly Page[]): Buffer {
  const size = pages.reduce((sum, page) => sum + storedSize(page), 0);
  if (size > room.length) room = Buffer.allocUnsafeSlow(2 * size);
  let at = 0;
  for (const { header, body } of pages) {
    room.set(header, at);
    room.set(body, at + header.length);
    at += header.length + body.length;
  }
  return room.subarray(0, size);
}

/** The bytes are valid until the next call. */
export function chunksOf(columns: readonly EncodedColumn[]): Chunks {
  const pages = columns.flatMap(({ dictionaryPage, dataPage }) =>
    dictionaryPage ? [dictionaryPage, dataPage] : dataPage,
  );
  return {
    rows: columns[0]?.source.codes.length ?? 0,
    bytes: joined(pages),
    sizes: columns.map(({ dictionaryPage, dataPage, nulls }) => ({
      stored: storedSize(dictionaryPage) + storedSize(dataPage),
      dictionary: storedSize(dictionaryPage),
      full: fullSize(dictionaryPage) + fullSize(dataPage),
      nulls,
    })),
  };
}
