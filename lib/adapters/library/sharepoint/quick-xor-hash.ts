const WIDTH_BITS = 160;
const SHIFT_BITS = 11;
/** Bytes this far apart land on the same bits, so they can be XORed together first, four at a time. */
const PERIOD = 160;
const WORDS = PERIOD / 4;

/** The one hash that SharePoint gives: byte i is XORed into 160 bits at bit 11i, wrapping round, and then the length. */
export class QuickXorHash {
  readonly #folded = new Int32Array(WORDS);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  update(chunk: Uint8Array): this {
    const start = this.#length % PERIOD;
    const words = new Int32Array(Math.ceil((start + chunk.length) / PERIOD) * WORDS);
    new Uint8Array(words.buffer).set(chunk, start);
    const folded = this.#folded;
    for (let row = 0; row < words.length; row += WORDS) {
      for (let word = 0; word < WORDS; word++) folded[word]! ^= words[row + word]!;
    }
    this.#length += chunk.length;
    return this;
  }

  /** In base64. */
  digest(): string {
    let bits = BigInt(this.#length) << BigInt(WIDTH_BITS - 64);
    new Uint8Array(this.#folded.buffer).forEach((byte, index) => {
      const shifted = BigInt(byte) << BigInt((index * SHIFT_BITS) % WIDTH_BITS);
      bits ^= BigInt.asUintN(WIDTH_BITS, shifted) ^ (shifted >> BigInt(WIDTH_BITS));
    });
    const bigEndian = Buffer.from(bits.toString(16).padStart(WIDTH_BITS / 4, "0"), "hex");
    return bigEndian.reverse().toString("base64");
  }
}
