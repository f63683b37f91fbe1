"use server";

import { z } from "zod";
import type { Answer } from "@/app/_server/actions";
import { signedIn } from "@/app/_server/visit";
import { CuratorError, explain } from "@/lib/errors/curator-error";
import { requireRole } from "@/lib/rules/roles";
import type { PredecessorExport } from "@/lib/takeover/predecessor-row";
import { readExport } from "@/lib/takeover/read-export";

const upload = z
  .instanceof(FormData)
  .transform((form) => form.get("file"))
  .pipe(z.file());

/** Reads an export of the predecessor's table and saves nothing. */
export async function readUploadedExport(form: FormData): Promise<Answer<PredecessorExport>> {
  const visit = await signedIn();
  if (!visit) return { ok: false, message: "You are no longer signed in. Nothing was saved. Sign in again." };
  try {
    requireRole(visit.actor, "admin");
    const file = upload.safeParse(form).data;
    if (!file) return { ok: false, message: "No file arrived. Choose it again." };
    const rows = await readExport(file.name, Buffer.from(await file.arrayBuffer()));
    return { ok: true, value: { fileName: file.name, rows } };
  } catch (error) {
    if (error instanceof CuratorError) return { ok: false, message: explain(error) };
    throw error;
  }
}
