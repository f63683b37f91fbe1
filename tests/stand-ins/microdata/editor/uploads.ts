import { randomUUID } from "node:crypto";
import { EDITOR_TYPES, extensionOf, humanSize, storedName } from "@/tests/stand-ins/microdata/files";
import { Refusal, refusingAs, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import { jsonOf, type Request } from "@/tests/stand-ins/microdata/site";
import { now } from "@/tests/stand-ins/microdata/values";
import type { Editor, EditorRoutes, Upload } from "./state";

const withErrorCode = ({ message }: Refusal) => ({ status: "error", error_code: message.split(":")[0], message });

const phpSize = (bytes: number) => (bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20}M` : String(bytes));
const largestChunk = ({ limits }: Editor) => Math.min(limits.file, limits.request);
const linkTo = (editor: Editor, act: string, id: string) => `${editor.url}/index.php/api/uploads/${act}/${id}`;

/** A finished upload, which its first use takes away. */
export function takeUpload(editor: Editor, id: string) {
  const upload = editor.uploads.get(id);
  if (!upload?.bytes) return null;
  editor.uploads.delete(id);
  return { name: upload.filename, bytes: upload.bytes, isTooLarge: false };
}

function find(editor: Editor, id: string) {
  const upload = editor.uploads.get(id);
  if (!upload) throw new Refusal("UPLOAD_NOT_FOUND");
  return upload;
}

function open(editor: Editor, sent) {
  const { file, request, chunkedFile } = editor.limits;
  if (!sent.filename) throw new Refusal("INVALID_INPUT: filename is required");
  for (const key of ["total_size", "total_chunks", "chunk_size"]) {
    if (!sent[key]) throw new Refusal(`INVALID_INPUT: ${key} is required and must be numeric`);
  }
  if (sent.chunk_size > largestChunk(editor)) {
    const settings = `PHP post_max_size: ${phpSize(request)}, upload_max_filesize: ${phpSize(file)}`;
    const largest = humanSize(largestChunk(editor));
    throw new Refusal(`CHUNK_SIZE_EXCEEDS_PHP_LIMIT: Maximum chunk size is ${largest} (${settings})`);
  }
  if (chunkedFile > 0 && sent.total_size > chunkedFile) {
    throw new Refusal(`FILE_TOO_LARGE: Maximum size is ${chunkedFile} bytes`);
  }
  if (!EDITOR_TYPES.includes(extensionOf(sent.filename))) throw new Refusal("FILE_TYPE_NOT_ALLOWED");

  // Stricter than for a file sent whole: only ASCII is kept, and underscores come singly and not at either end.
  const filename = storedName(sent.filename)
    .replace(/[^a-zA-Z0-9.-]+/g, "_")
    .replace(/^_|_(?=\.)/g, "");
  const id = randomUUID();
  const sizes = { size: sent.total_size, chunkSize: sent.chunk_size, chunkCount: sent.total_chunks };
  editor.uploads.set(id, { filename, ...sizes, chunks: new Map(), created: now() });
  const links = { upload_url: linkTo(editor, "chunk", id), status_url: linkTo(editor, "status", id) };
  return { ...SUCCESS, upload_id: id, ...links, max_chunk_size: largestChunk(editor) };
}

function assertChunkSize({ size, chunkSize, chunkCount }: Upload, number: number, claimed: number, actual: number) {
  const mismatch = (detail: string) => new Refusal(`CHUNK_SIZE_MISMATCH: ${detail}`);
  const isLast = number === chunkCount - 1;
  const most = isLast ? size - number * chunkSize : chunkSize;
  const least = isLast ? 0 : Math.floor(chunkSize * 0.9);
  if (claimed !== actual) throw mismatch(`Client reported ${claimed} bytes, but actual data is ${actual} bytes`);
  if (actual > most) throw mismatch(`Expected max ${most} bytes, got ${actual}`);
  if (actual < least) throw mismatch(`Expected at least ${least} bytes for chunk ${number}, got ${actual}`);
}

const progressOf = ({ chunks, chunkCount }: Upload) => ({
  uploaded_chunks: [...chunks.keys()].sort((a, b) => a - b),
  total_chunks: chunkCount,
  progress: Number(((100 * chunks.size) / chunkCount).toFixed(2)),
});

const finishedFile = (editor: Editor, id: string, { filename, size }: Upload) => ({
  file_path: `datafiles/tmp/uploads/${id}/${filename}`,
  filename,
  file_size: size,
  download_url: linkTo(editor, "download", id),
});

function addChunk(editor: Editor, id: string, { headers, bytes }: Request) {
  const [number, claimed] = [Number(headers["x-upload-chunk-number"]), Number(headers["x-upload-chunk-size"])];
  if (Number.isNaN(number)) throw new Refusal("INVALID_INPUT: chunk_number is required");
  if (Number.isNaN(claimed)) throw new Refusal("INVALID_INPUT: chunk_size is required");
  const upload = find(editor, id);
  if (upload.bytes) throw new Refusal("UPLOAD_COMPLETED");
  if (number < 0 || number >= upload.chunkCount) throw new Refusal("CHUNK_OUT_OF_RANGE");
  assertChunkSize(upload, number, claimed, bytes.length);

  upload.chunks.set(number, bytes);
  const progress = progressOf(upload);
  const reply = {
    ...SUCCESS,
    ...progress,
    ...(number === 0 && { upload_id: id, status_url: linkTo(editor, "status", id) }),
  };
  if (upload.chunks.size < upload.chunkCount) return { ...reply, upload_status: "partial" };

  const whole = Buffer.concat(progress.uploaded_chunks.map((each) => upload.chunks.get(each)!));
  if (whole.length !== upload.size)
    throw new Refusal(`FILE_SIZE_MISMATCH: Expected ${upload.size}, got ${whole.length}`);
  // From here on its status lists no chunks, just as before the first.
  upload.chunks.clear();
  upload.bytes = whole;
  return { ...reply, upload_status: "complete", ...finishedFile(editor, id, upload) };
}

function status(editor: Editor, id: string) {
  const upload = find(editor, id);
  const { filename, size, created, bytes } = upload;
  return {
    ...{ ...SUCCESS, upload_id: id, filename, total_size: size, created_at: created, updated_at: created },
    ...progressOf(upload),
    upload_status: bytes ? "completed" : "in_progress",
    ...(bytes && { completed_at: created, ...finishedFile(editor, id, upload) }),
  };
}

export const uploadRoutes = (editor: Editor): EditorRoutes => ({
  "POST api/uploads/init": (request) => refusingAs(withErrorCode, () => open(editor, jsonOf(request))),
  "POST api/uploads/chunk/:id": (request, id) => refusingAs(withErrorCode, () => addChunk(editor, id, request)),
  "GET api/uploads/status/:id": (_, id) => refusingAs(withErrorCode, () => status(editor, id)),

  "GET api/uploads/limits": () => ({
    ...SUCCESS,
    max_chunk_size: largestChunk(editor),
    recommended_chunk_size: Math.min(editor.limits.chunk, largestChunk(editor)),
    max_file_size: editor.limits.chunkedFile,
    php_upload_max_filesize: phpSize(editor.limits.file),
    php_post_max_size: phpSize(editor.limits.request),
  }),

  "DELETE api/uploads/:id"(_, id) {
    editor.uploads.delete(id);
    return { ...SUCCESS, message: "Upload deleted successfully" };
  },
});
