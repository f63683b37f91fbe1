import type { Answer } from "@/app/_server/answer";
import { formatBytes } from "@/lib/base/format";
import { reach } from "./use-answer";

type Options = { maxBytes: number; ifTooLarge: string };

/** A file over the limit is refused here, since the server would only drop the request. */
export async function upload<Value>(
  file: File,
  read: (form: FormData) => Promise<Answer<Value>>,
  { maxBytes, ifTooLarge }: Options,
): Promise<Answer<Value>> {
  if (file.size > maxBytes)
    return { ok: false, message: `${file.name} is larger than ${formatBytes(maxBytes)}. ${ifTooLarge}` };
  const form = new FormData();
  form.set("file", file);
  return reach(read(form));
}
