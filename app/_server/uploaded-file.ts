import { z } from "zod";
import { refusal } from "@/lib/base/errors";

const upload = z
  .instanceof(FormData)
  .transform((form) => form.get("file"))
  .pipe(z.file());

export async function uploadedFile(form: unknown): Promise<{ name: string; bytes: Buffer }> {
  const file = upload.safeParse(form).data;
  if (!file) throw refusal("NO_FILE", "No file arrived.", "Choose it again.");
  return { name: file.name, bytes: Buffer.from(await file.arrayBuffer()) };
}
