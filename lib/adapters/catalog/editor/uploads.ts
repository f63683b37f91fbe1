import { open } from "node:fs/promises";
import { z } from "zod";
import type { StudyFile } from "@/lib/adapters/catalog/catalog";
import { refusal } from "@/lib/base/errors";
import { count, success, unless, type Api } from "./api";
import type { Upload, Visit } from "./visit";

/** One chunk is all of a file that is ever in memory. */
const LARGEST_CHUNK = 16 * 2 ** 20;

const limits = z.object({ max_chunk_size: count, recommended_chunk_size: count, max_file_size: count });
const status = z.object({ upload_status: z.string(), uploaded_chunks: z.array(count) });

export async function uploadLimits(editor: Api): Promise<{ chunkBytes: number; fileBytes: number }> {
  const { max_chunk_size, recommended_chunk_size, max_file_size } = await editor.get("uploads/limits", limits);
  const chunkBytes = Math.min(max_chunk_size || Infinity, recommended_chunk_size || Infinity, LARGEST_CHUNK);
  return { chunkBytes, fileBytes: max_file_size || Infinity };
}

/** Null once the Editor has dropped it, as it does after an idle hour. */
const statusOf = (editor: Api, { id }: Upload): Promise<z.infer<typeof status> | null> =>
  unless(/UPLOAD_NOT_FOUND/, editor.get(`uploads/status/${id}`, status));

const chunksOf = (size: number, chunkBytes: number): number[] => [...Array(Math.ceil(size / chunkBytes)).keys()];

/** The file's upload, begun now or by an earlier run, and the chunks that it still lacks. */
export async function openUpload(visit: Visit, file: StudyFile): Promise<{ upload: Upload; missing: number[] }> {
  const { editor } = visit;
  const earlier = visit.notes.uploads[file.fileName];
  const held = earlier && (await statusOf(editor, earlier));
  if (earlier && held) {
    if (held.upload_status === "completed") return { upload: earlier, missing: [] };
    const arrived = new Set(held.uploaded_chunks);
    const missing = chunksOf(file.size, earlier.chunkBytes).filter((chunk) => !arrived.has(chunk));
    // Only the arrival of a chunk makes the Editor join them.
    return { upload: earlier, missing: missing.length > 0 ? missing : [0] };
  }

  const { chunkBytes } = await uploadLimits(editor);
  const missing = chunksOf(file.size, chunkBytes);
  const { upload_id: id } = await editor.post("uploads/init", z.object({ upload_id: z.string() }), {
    filename: file.fileName,
    total_size: file.size,
    total_chunks: missing.length,
    chunk_size: chunkBytes,
  });
  const upload = { sha256: file.sha256, id, chunkBytes };
  await visit.note({ uploads: { ...visit.notes.uploads, [file.fileName]: upload } });
  return { upload, missing };
}

type Chunks = { file: StudyFile; path: string; upload: Upload; missing: number[] };

/** `report` receives how many of the file's bytes the Editor holds. */
export async function sendChunks(editor: Api, chunks: Chunks, report: (bytes: number) => void): Promise<void> {
  const { file, path, upload, missing } = chunks;
  const sizeOf = (chunk: number): number => Math.min(upload.chunkBytes, file.size - chunk * upload.chunkBytes);
  let done = missing.reduce((bytes, chunk) => bytes - sizeOf(chunk), file.size);
  const buffer = new Uint8Array(sizeOf(0));
  const handle = await open(path);
  try {
    for (const chunk of missing) {
      const { bytesRead } = await handle.read(buffer, 0, sizeOf(chunk), chunk * upload.chunkBytes);
      if (bytesRead !== sizeOf(chunk)) {
        throw refusal("FILE_CUT_SHORT", `${file.fileName} is shorter than when it was signed.`, "Prepare it again.");
      }
      await editor.post(`uploads/chunk/${upload.id}`, success, buffer.subarray(0, bytesRead), {
        "Content-Type": "application/octet-stream",
        "X-Upload-Chunk-Number": String(chunk),
        "X-Upload-Chunk-Size": String(bytesRead),
      });
      report((done += bytesRead));
    }
  } finally {
    await handle.close();
  }
}

/** Deletes the chunks of every upload but those of the files to `keep`. They lie outside the project. */
export async function discardUploads(visit: Visit, keep: StudyFile[]): Promise<void> {
  const kept: Record<string, Upload> = {};
  for (const [name, upload] of Object.entries(visit.notes.uploads)) {
    if (keep.some(({ fileName, sha256 }) => fileName === name && sha256 === upload.sha256)) kept[name] = upload;
    else if (await statusOf(visit.editor, upload)) await visit.editor.delete(`uploads/${upload.id}`);
  }
  await visit.note({ uploads: kept });
}
