import iconv from "iconv-lite";
import { chardet } from "jschardet";

/** What Notepad, Excel and Stata save on Windows, in GLD's countries. Each further guess would cost some right ones. */
const ENCODINGS = "ascii utf-8 utf-16 cp1250 cp1251 cp1252 cp1254 cp1256 cp874 cp932 gb18030".split(" ");

/** A whole text file. Unicode is always read rightly; a code page is a guess from the words. */
export function decodeText(bytes: Buffer): string {
  const maxBytes = bytes.length + 1;
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes, compatNames: false });
  return iconv.decode(bytes, encoding ?? "utf-8");
}
