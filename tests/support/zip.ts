import { unzipSync } from "fflate";

/** A zip's files by name, through a library that did not write it. */
export const unzip = (bytes: Buffer) => unzipSync(bytes);
