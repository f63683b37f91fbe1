import { fstatSync, readSync } from "node:fs";

// Windows and SMB give a copy its full size first, and it reads as zeros wherever they have not yet written.

const TAIL_BYTES = 32;

export function endsInZeros(fd: number): boolean {
  const stats = fstatSync(fd);
  if (!stats.isFile() || stats.size < TAIL_BYTES) return false;
  const tail = Buffer.alloc(TAIL_BYTES);
  readSync(fd, tail, 0, TAIL_BYTES, stats.size - TAIL_BYTES);
  return tail.every((byte) => byte === 0);
}

/** The structure cannot show this: older formats have no closing tag, and a copy may be written out of order. */
export function hasRowOfZeros(bytes: Uint8Array, rows: number, rowWidth: number): boolean {
  for (let end = rowWidth; end <= rows * rowWidth; end += rowWidth) {
    let at = end - rowWidth;
    while (at < end && bytes[at] === 0) at++;
    if (at === end) return true;
  }
  return false;
}
