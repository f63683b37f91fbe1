import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { unzipSync, zipSync } from "fflate";

// A stored zip, compressed as a whole: a database folder holds three near copies of its catalog.

export function pack(dir: string, file: string) {
  const entries = readdirSync(dir, { recursive: true, encoding: "utf8" })
    .sort()
    .map((path) => {
      const name = path.replaceAll("\\", "/");
      return statSync(join(dir, path)).isDirectory()
        ? [`${name}/`, new Uint8Array()]
        : [name, readFileSync(join(dir, path))];
    });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  const bytes = brotliCompressSync(zipSync(Object.fromEntries(entries), { level: 0 }), { params });
  writeFileSync(file, bytes, { flag: "wx" });
}

export function unpack(file: string, dir: string) {
  for (const [name, bytes] of Object.entries(unzipSync(brotliDecompressSync(readFileSync(file))))) {
    const path = join(dir, name);
    mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(path, bytes);
  }
}
