// As much of Thrift's compact protocol as Parquet's page headers and footer need. There are some thirty fields for
// each column of each row group, and a general serializer spends a tenth of a whole conversion on them.

const types = { i32: 5, i64: 6, binary: 8, list: 9, struct: 12 };
const STOP = 0;

/** Writes one struct. Fields go in the order of their ids, which here are never more than 15 apart. */
export class ThriftWriter {
  private readonly bytes: number[] = [];
  private readonly outerIds: number[] = [];
  private lastId = 0;

  /** No integer in these structs is negative. */
  i32(id: number, value: number): this {
    return this.field(id, types.i32).varint(2 * value);
  }

  i64(id: number, value: number): this {
    return this.field(id, types.i64).varint(2 * value);
  }

  text(id: number, utf8: Uint8Array): this {
    return this.field(id, types.binary).binary(utf8);
  }

  i32List(id: number, values: readonly number[]): this {
    this.list(id, types.i32, values.length);
    for (const value of values) this.varint(2 * value);
    return this;
  }

  textList(id: number, texts: readonly Uint8Array[]): this {
    this.list(id, types.binary, texts.length);
    for (const utf8 of texts) this.binary(utf8);
    return this;
  }

  /** Only the header of the list. Its structs come from another writer, and go after what `take` then returns. */
  structList(id: number, length: number): this {
    return this.list(id, types.struct, length);
  }

  /** Opens a struct within this one. */
  struct(id: number): this {
    this.field(id, types.struct).outerIds.push(id);
    this.lastId = 0;
    return this;
  }

  /** Closes the innermost struct. After the outermost, the writer is ready for another. */
  end(): this {
    this.bytes.push(STOP);
    this.lastId = this.outerIds.pop() ?? 0;
    return this;
  }

  /** The bytes written since the last call. */
  take(): Buffer {
    return Buffer.from(this.bytes.splice(0));
  }

  private field(id: number, type: number): this {
    this.bytes.push(((id - this.lastId) << 4) | type);
    this.lastId = id;
    return this;
  }

  private list(id: number, elementType: number, length: number): this {
    this.field(id, types.list).bytes.push((Math.min(length, 15) << 4) | elementType);
    return length < 15 ? this : this.varint(length);
  }

  private binary(bytes: Uint8Array): this {
    this.varint(bytes.length);
    for (let i = 0; i < bytes.length; i++) this.bytes.push(bytes[i]!);
    return this;
  }

  /** By division, since offsets pass 32 bits. */
  private varint(value: number): this {
    for (; value > 0x7f; value = Math.floor(value / 0x80)) this.bytes.push((value & 0x7f) | 0x80);
    this.bytes.push(value);
    return this;
  }
}
