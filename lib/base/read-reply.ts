import { refusal } from "./errors";
import { formatBytes } from "./format";

/** The largest that a service documents is Databricks' 25 MiB. Files are streamed to disk, and do not come through here. */
const MAX_REPLY_BYTES = 32_000_000;

/** `response.text()` with a limit, which counts the bytes after they are decompressed. */
export async function replyText(response: Response): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size <= MAX_REPLY_BYTES) return stream.enqueue(chunk);
      throw refusal(
        "REPLY_TOO_LARGE",
        `The reply of ${new URL(response.url).host} is larger than ${formatBytes(MAX_REPLY_BYTES)}.`,
        "Check the service's address, and that no proxy answers in its place.",
      );
    },
  });
  return new Response(response.body?.pipeThrough(limit)).text();
}

export const replyJson = async (response: Response): Promise<unknown> => JSON.parse(await replyText(response));
