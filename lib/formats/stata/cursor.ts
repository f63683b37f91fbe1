import { readSync } from "node:fs";
import { formatNumber } from "@/lib/base/format";
import { damaged, truncated } from "./refusals";

const WINDOW_BYTES = 1 << 16;

/** Reads a file field by field. Every length is checked against the file's size before anything is allocated. */
export class Cursor {
  position = 0;
  littleEndian = true;
  private window = Buffer.alloc(0);
  private windowStart = 0;

  constructor(
    private readonly fd: number,
    readonly size: number,
    readonly fileName: string,
  ) {}

  skip(length: number): void {
    const end = this.position + length;
    if (end > this.size) throw truncated(this.fileName, this.size, end);
    this.position = end;
  }

  bytes(length: number): Buffer {
    const at = this.advance(length);
    return this.window.subarray(at, at + length);
  }

  /** An unsigned integer of 1 to 8 bytes. Beyond 2^53 it is inexact, and also larger than any file. */
  uint(width: number): number {
    const at = this.advance(width);
    return readUint(this.window, at, width, this.littleEndian);
  }

  /** Steps over `tag` if it comes next. */
  accept(tag: string): boolean {
    const at = this.advance(tag.length);
    if (this.window.toString("latin1", at, at + tag.length) === tag) return true;
    this.position -= tag.length;
    return false;
  }

  expect(tag: string): void {
    if (!this.accept(tag)) throw damaged(this.fileName, `${tag} is missing at byte ${formatNumber(this.position)}`);
  }

  /** Fills `target` from anywhere in the file, without moving. */
  readInto(target: Uint8Array, position: number): void {
    for (let done = 0; done < target.length;) {
      const count = readSync(this.fd, target, done, target.length - done, position + done);
      if (count === 0) throw truncated(this.fileName, position + done, position + target.length);
      done += count;
    }
  }

  /** Moves past the next `length` bytes and says where they are in the window. */
  private advance(length: number): number {
    const start = this.position;
    this.skip(length);
    if (start < this.windowStart || this.position > this.windowStart + this.window.length) {
      // A new buffer each time, so that bytes handed out earlier stay valid.
      this.window = Buffer.allocUnsafe(Math.min(Math.max(length, WINDOW_BYTES), this.size - start));
      this.windowStart = start;
      this.readInto(this.window, start);
    }
    return start - this.windowStart;
  }
}

/** Buffer's own readers stop at six bytes. */
export function readUint(bytes: Uint8Array, at: number, width: number, littleEndian: boolean): number {
  let value = 0;
  for (let i = 0; i < width; i++) value = value * 256 + bytes[at + (littleEndian ? width - 1 - i : i)]!;
  return value;
}
