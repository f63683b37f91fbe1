import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Library } from "@/lib/adapters/library/library";
import type { LibraryFile } from "@/lib/core/library-file";
import { signatureOf } from "@/lib/features/publishing/catalog-record/open-files";

/** Whether the file's bytes are those of the PDF or Word document that its name says it is. */
export async function isDocument(library: Library, file: LibraryFile): Promise<boolean> {
  const signature = signatureOf(file.path);
  if (!signature) return false;
  const { start, holds } = signature;
  return library.withLocalCopy(file, async ({ path }) => {
    const firstBytes = await buffer(createReadStream(path, { end: start.length - 1 }));
    return firstBytes.equals(start) && (!holds || (await fileHolds(path, holds)));
  });
}

async function fileHolds(path: string, wanted: Buffer): Promise<boolean> {
  let window = Buffer.alloc(0);
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    window = Buffer.concat([window.subarray(-wanted.length), chunk]);
    if (window.includes(wanted)) return true;
  }
  return false;
}
