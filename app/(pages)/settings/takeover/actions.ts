"use server";

import { answer, type Answer } from "@/app/_server/answer";
import { uploadedFile } from "@/app/_server/uploaded-file";
import { requireRole } from "@/lib/core/roles";
import type { PredecessorExport } from "@/lib/features/takeover/predecessor-row";
import { readExport } from "@/lib/features/takeover/read-export";

/** Reads an export of the predecessor's table and saves nothing. */
export async function readUploadedExport(form: FormData): Promise<Answer<PredecessorExport>> {
  return answer(async ({ actor }) => {
    requireRole(actor, "admin");
    const { name, bytes } = await uploadedFile(form);
    return { fileName: name, rows: await readExport(name, bytes) };
  });
}
