import { isAscii, isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { StringDecoder } from "node:string_decoder";

let loaded: typeof import("iconv-lite") | undefined;
/** Few files need it, and loading it takes as long as converting a small one. */
const iconv = (): typeof import("iconv-lite") =>
  (loaded ??= createRequire(import.meta.url)("iconv-lite") as typeof import("iconv-lite"));

/**
 * Windows-1252 leaves five bytes undefined. They become the control characters of the same number, as in browsers,
 * so that the original bytes can always be recovered.
 */
const fromWindows1252 = (bytes: Buffer): string =>
  iconv()
    .decode(bytes, "windows-1252")
    .replace(/\uFFFD/g, (_, at: number) => String.fromCharCode(bytes[at]!));

export type TextFault = "cut" | "recoded";

/**
 * Reads what is not valid UTF-8. Stata's widths count bytes, so they can cut the last letter, which becomes U+FFFD.
 * "Bogotá" in Windows-1252 ends just like that, so only a whole UTF-8 letter before the cut shows which it is.
 */
export function repairText(bytes: Buffer): { text: string; fault: TextFault } {
  // The decoder holds back an unfinished last letter.
  const finished = Buffer.from(new StringDecoder().write(bytes));
  return !isAscii(finished) && finished.equals(bytes.subarray(0, finished.length))
    ? { text: `${finished.toString()}\uFFFD`, fault: "cut" }
    : { text: fromWindows1252(bytes), fault: "recoded" };
}

/** Reads names and labels. In every format valid UTF-8 is taken as it is. */
export class TextReader {
  /** How many names, labels and cells were not valid UTF-8. */
  readonly faults: Record<TextFault, number> = { cut: 0, recoded: 0 };

  /** A field ends at its first zero byte; what follows is leftover memory. */
  field(bytes: Buffer): string {
    const end = bytes.indexOf(0);
    if (end === 0) return "";
    const text = end < 0 ? bytes : bytes.subarray(0, end);
    if (isUtf8(text)) return text.toString();
    const repaired = repairText(text);
    this.faults[repaired.fault]++;
    return repaired.text;
  }
}
