import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { crc32, createInflateRaw } from "node:zlib";
import { openPromise, type Entry } from "yauzl";
import { REVISION_COLUMN } from "@/lib/adapters/lake/stack/stack-keys";
import { DEFAULT_FORMAT, formatIds, releaseFormats } from "@/lib/core/release-formats";
import type { RowCount } from "./codec";
import { codecs } from "./codecs";

/** yauzl's own streams come 16 KiB at a time, and handing those on costs more than parsing them. */
const CHUNK_BYTES = 1 << 18;

/** Unzips and parses a part, and counts its rows by `gld_revision`. Throws unless it is a valid zip of one valid file. */
export async function countZip(path: string): Promise<RowCount> {
  const { entry, start } = await onlyEntry(path);
  const format = formatIds.find((id) => entry.fileName.endsWith(releaseFormats[id].extension)) ?? DEFAULT_FORMAT;
  const counter = codecs[format].counter(REVISION_COLUMN);
  let [crc, size] = [0, 0];
  await pipeline(
    createReadStream(path, { start, end: start + entry.compressedSize - 1 }),
    createInflateRaw({ chunkSize: CHUNK_BYTES }),
    async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        counter.add(chunk);
        crc = crc32(chunk, crc);
        size += chunk.length;
      }
    },
  );
  if (crc !== entry.crc32 || size !== entry.uncompressedSize) throw new Error("Its checksum or length is wrong.");
  return counter.finish();
}

async function onlyEntry(path: string): Promise<{ entry: Entry; start: number }> {
  const zip = await openPromise(path, { autoClose: false });
  try {
    for await (const entry of zip.entryCount === 1 ? zip.eachEntry() : []) {
      return { entry, start: (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart };
    }
    throw new Error("It does not hold exactly one file.");
  } finally {
    zip.close();
  }
}
