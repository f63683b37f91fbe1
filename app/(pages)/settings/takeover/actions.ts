"use server";

import { z } from "zod";
import { answer, type Answer } from "@/app/_server/answer";
import { refusal } from "@/lib/errors/curator-error";
import { requireRole } from "@/lib/rules/roles";
import type { PredecessorExport } from "@/lib/takeover/predecessor-row";
import { readExport } from "@/lib/takeover/read-export";

const upload = z
  .instanceof(FormData)
  .transform((form) => form.get("file"))
  .pipe(z.file());

/** Reads an export of the predecessor's table and saves nothing. */
export async function readUploadedExport(form: FormData): Promise<Answer<PredecessorExport>> {
  return answer(async ({ actor }) => {
    requireRole(actor, "admin");
    const file = upload.safeParse(form).data;
    if (!file) throw refusal("NO_FILE", "No file arrived.", "Choose it again.");
    return { fileName: file.name, rows: await readExport(file.name, Buffer.from(await file.arrayBuffer())) };
  });
}
