import chardet from "chardet";
import iconv from "iconv-lite";

/** A whole text file, however Notepad or Stata's editor saved it. */
export const decodeText = (bytes: Buffer): string => iconv.decode(bytes, chardet.detect(bytes) ?? "utf-8");
