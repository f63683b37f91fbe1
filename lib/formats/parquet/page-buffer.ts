/**
 * The body of one page while it is written. One buffer serves page after page. It starts with room for the levels and
 * indices of the largest row group, so only plain values have to reserve any.
 */
export class PageBuffer {
  bytes = Buffer.allocUnsafeSlow(1 << 18);
  view = new DataView(this.bytes.buffer);
  length = 0;

  /** Makes room for `count` more bytes, so that the loops that write them need no checks. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.ceil(1.25 * (this.length + count)));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }

  byte(value: number): void {
    this.bytes[this.length++] = value;
  }

  varint(value: number): void {
    for (; value > 0x7f; value >>>= 7) this.bytes[this.length++] = (value & 0x7f) | 0x80;
    this.bytes[this.length++] = value;
  }

  /** Empties the buffer. The result is valid until the next write. */
  take(): Buffer {
    const body = this.bytes.subarray(0, this.length);
    this.length = 0;
    return body;
  }
}
