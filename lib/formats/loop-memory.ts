import { binary } from "@/lib/generated/loops/binary";
import type * as Exports from "@/lib/generated/loops/exports";

/** A place in a `LoopMemory`. */
export type Address = number;

type Numbers = Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array;
type NumbersType<Array> = new (buffer: ArrayBuffer, at: Address, length: number) => Array;

const PAGE_BYTES = 1 << 16;
/** Loops read and write whole vectors, and so may pass the end of an array by this much. */
const VECTOR_BYTES = 16;

const inVectors = (bytes: number): number => VECTOR_BYTES * Math.ceil(bytes / VECTOR_BYTES);

export const bytesOf = ({ buffer, byteOffset, byteLength }: Numbers): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

let compiled: WebAssembly.Module | undefined;

/** The inner loops of `lib/loops`, and a memory for them to work in. Pages that are never written take no room. */
export class LoopMemory {
  readonly loops: typeof Exports;
  private readonly memory: WebAssembly.Memory;
  private bytes: Uint8Array<ArrayBuffer>;
  private used = 0;

  /** It grows as needed. But V8 collects garbage whenever a large one does, so say what it is likely to need. */
  constructor(expectedBytes = 0) {
    this.memory = new WebAssembly.Memory({ initial: 1 + Math.ceil(expectedBytes / PAGE_BYTES) });
    this.bytes = new Uint8Array(this.memory.buffer);
    compiled ??= new WebAssembly.Module(Buffer.from(binary, "base64"));
    this.loops = new WebAssembly.Instance(compiled, { env: { memory: this.memory } }).exports as typeof Exports;
    this.clear();
  }

  /** Holds zeros, or what was there before `clear`. Earlier views are no longer valid. */
  reserve(bytes: number): Address {
    const at = this.used;
    this.used += inVectors(bytes) + VECTOR_BYTES;
    const { byteLength } = this.bytes;
    if (this.used > byteLength) {
      this.memory.grow(Math.ceil((2 * this.used - byteLength) / PAGE_BYTES));
      this.bytes = new Uint8Array(this.memory.buffer);
    }
    return at;
  }

  zeros(bytes: number): Address {
    const at = this.reserve(bytes);
    this.bytes.fill(0, at, at + bytes);
    return at;
  }

  put(numbers: Numbers): Address {
    const at = this.reserve(numbers.byteLength);
    this.bytes.set(bytesOf(numbers), at);
    return at;
  }

  view<Array extends Numbers>(Type: NumbersType<Array>, at: Address, length: number): Array {
    return new Type(this.bytes.buffer, at, length);
  }

  /** Lets the memory be used again, from that address or from its start. */
  clear(from: Address = inVectors(this.loops.firstFreeAddress())): void {
    this.used = from;
  }

  /** Clears what `work` reserved. */
  briefly<Result>(work: () => Result): Result {
    const { used } = this;
    const result = work();
    this.clear(used);
    return result;
  }
}
