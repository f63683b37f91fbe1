import { LoopMemory, type Address } from "@/lib/formats/loop-memory";
import type { NumberColumn, TextColumn } from "./column";
import { firstMissing, type NumberType } from "./format";

/** The different cells of one variable in one row group, `stride` bytes apart, and which of them each row holds. */
export type Cells = { codes: Uint16Array; count: number; bytes: Buffer; stride: number; variable: Variable };

/** `groupRows` is below 65,536. */
type Sizes = { rowWidth: number; groupRows: number; blockRows: number };

/** `entries` is room for 8 bytes for each different cell. */
type Variable = Record<"coder" | "codes" | "cells" | "entries", Address> & { width: number; stride: number };

/** A second code for a missing double, up to Stata format 105. */
const OLD_MISSING_DOUBLE = 2 ** 333;

/** Gives each different cell of some variables a code, by `lib/loops/cells.ts`. */
export class CellCoder {
  /** To be filled with rows as they lie in the file. */
  readonly block: Uint8Array;
  private readonly memory: LoopMemory;
  private readonly variables: Variable[];
  private readonly at: Record<"coders" | "above" | "changes" | "zeros", Address>;

  constructor(
    places: readonly { offset: number; width: number }[],
    private readonly sizes: Sizes,
  ) {
    const { rowWidth, groupRows, blockRows } = sizes;
    // Beside its cell, a row of a variable has a code, an entry, padding and slots.
    const expectedBytes = places.reduce((bytes, { width }) => bytes + (width + 16) * groupRows, blockRows * rowWidth);
    const memory = (this.memory = new LoopMemory(expectedBytes));
    const { setUpCoder, CODER_BYTES, MAX_SEARCHED } = memory.loops;
    const [coderBytes, searched] = [CODER_BYTES.value, Math.min(groupRows, MAX_SEARCHED.value)];
    this.at = {
      coders: memory.reserve(places.length * coderBytes),
      above: memory.reserve(rowWidth),
      changes: memory.reserve(rowWidth),
      zeros: memory.reserve(2 * groupRows),
    };
    this.variables = places.map(({ offset, width }, i) => {
      const coder = this.at.coders + i * coderBytes;
      const stride = 4 * Math.ceil(width / 4);
      // The slots are never more than half full.
      const slotBits = width === 1 ? 8 : Math.ceil(Math.log2(2 * searched));
      const [codes, cells] = [memory.reserve(2 * groupRows), memory.reserve(stride * groupRows)];
      setUpCoder(coder, offset, width, codes, cells, stride, memory.reserve(2 << slotBits), slotBits);
      return { coder, codes, cells, entries: memory.reserve(8 * groupRows), width, stride };
    });
    this.block = memory.view(Uint8Array, memory.reserve(blockRows * rowWidth), blockRows * rowWidth);
  }

  /** Codes the block's first `rows` as those from `firstRow` of the group. */
  add(rows: number, firstRow: number): void {
    const { memory, variables, block, sizes } = this;
    const { coders, above, changes } = this.at;
    memory.loops.codeBlock(coders, variables.length, block.byteOffset, rows, sizes.rowWidth, firstRow, above, changes);
  }

  /** Ends the row group. The result is valid until the next block is added. */
  take(rows: number): Cells[] {
    const { memory, block } = this;
    return this.variables.map((variable) => {
      const { coder, codes, cells, stride } = variable;
      const count = memory.loops.endGroup(coder, rows);
      const bytes = Buffer.from(block.buffer, cells, count * stride);
      return {
        codes: memory.view(Uint16Array, count > 1 ? codes : this.at.zeros, rows),
        count,
        bytes,
        stride,
        variable,
      };
    });
  }

  // These read cells that `take` gave, and are valid for as long.

  asNumbers(
    { codes, count, variable: { cells, width, entries } }: Cells,
    type: NumberType,
    format: number,
    littleEndian: boolean,
  ): { column: NumberColumn; hasLetteredMissing: boolean } {
    const { memory } = this;
    const missing = firstMissing(format, type);
    const alsoMissing = type === "double" && format <= 105 ? OLD_MISSING_DOUBLE : missing;
    const isWhole = type !== "float" && type !== "double";
    const above = memory.loops.decodeNumbers(cells, count, width, isWhole, littleEndian, missing, alsoMissing, entries);
    const column = { type, codes, numbers: memory.view(Float64Array, entries, count) };
    return { column, hasLetteredMissing: above === 1 && format >= 113 };
  }

  asFixedStrings({ codes, count, bytes, stride, variable: { cells, entries } }: Cells): TextColumn {
    const { memory } = this;
    const [starts, lengths] = [
      memory.view(Int32Array, entries, count),
      memory.view(Int32Array, entries + 4 * count, count),
    ];
    memory.loops.measureStrings(cells, count, stride, starts.byteOffset, lengths.byteOffset);
    return { type: "string", codes, bytes, starts, lengths };
  }
}
