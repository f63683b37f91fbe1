import { posix } from "node:path";
import type { Classification } from "@/lib/core/surveys/classification";

// Who can download a version's files. Paths are relative to the version folder.

/** The only type of resource that the catalog gates. Anyone can download the others. */
export const GATED = "dat/micro";

export const DOCUMENTS = /^docs?\//i;
export const QUESTIONNAIRES = /^docs?\/questionn?aires?\//i;

/** How a real one starts, and the name inside it that tells it from a workbook or another archive. */
type Signature = { start: Buffer; holds?: Buffer };

const OPEN_KINDS = new Map<string, Signature>([
  [".pdf", { start: Buffer.from("%PDF-") }],
  [".docx", { start: Buffer.from("PK\x03\x04"), holds: Buffer.from("word/document") }],
  [".doc", { start: Buffer.from("d0cf11e0a1b11ae1", "hex"), holds: Buffer.from("WordDocument", "utf16le") }],
]);

/** Undefined unless the file is named as a PDF or a Word document. */
export const signatureOf = (path: string): Signature | undefined => OPEN_KINDS.get(posix.extname(path).toLowerCase());

/** Any other file may hold respondents' rows, so it is gated until a person opens it. */
export const isOpenByDefault = (path: string, classification: Classification): boolean =>
  signatureOf(path) !== undefined && (classification === "Official Use" ? DOCUMENTS : QUESTIONNAIRES).test(path);

export function audienceOf(type: string, accessPolicy: string | null): string {
  if (type !== GATED) return "anyone";
  return accessPolicy === "public" ? "registered visitors" : "licensed users";
}
