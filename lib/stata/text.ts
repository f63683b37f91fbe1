import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

let loaded: typeof import("iconv-lite") | undefined;
/** Few files need it, and loading it takes as long as converting a small one. */
const iconv = (): typeof import("iconv-lite") =>
  (loaded ??= createRequire(import.meta.url)("iconv-lite") as typeof import("iconv-lite"));

/**
 * Windows-1252 leaves five bytes undefined. They become the control characters of the same number, as in browsers,
 * so that the original bytes can always be recovered.
 */
export const fromWindows1252 = (bytes: Buffer): string =>
  iconv()
    .decode(bytes, "windows-1252")
    .replace(/\uFFFD/g, (_, at: number) => String.fromCharCode(bytes[at]!));

/** Reads names and labels. In every release valid UTF-8 is taken as it is, and anything else as Windows-1252. */
export class TextReader {
  /** How many names, labels and cells were not UTF-8. */
  recoded = 0;

  /** A field ends at its first zero byte; what follows is leftover memory. */
  field(bytes: Buffer): string {
    const end = bytes.indexOf(0);
    if (end === 0) return "";
    const text = end < 0 ? bytes : bytes.subarray(0, end);
    if (isUtf8(text)) return text.toString();
    this.recoded++;
    return fromWindows1252(text);
  }
}
