import type { Block } from "@/lib/adapters/lake/export/codec";
import type { RowBatch } from "@/lib/adapters/lake/export/part";
import { columnOfValues, type Column } from "@/lib/formats/parquet/column";
import { cellsOf, SLACK, type Cells } from "./csv-cells";

/** Each block is deflated on its own. At this size that takes little more room than one stream. */
const BLOCK_BYTES = 1 << 20;

/** Above this, a call into native code costs less than copying a word at a time. */
const NATIVE_COPY_BYTES = 256;

const EMPTY = columnOfValues("string", [null]);

/** One column, or a run of columns that are the same in every row. */
type Piece = Cells & { view: DataView; codes: Uint16Array };

export function csvHeader(names: readonly string[]): Buffer {
  const cells = names.map((name, i) => cellsOf(columnOfValues("string", [name]), endingOf(names, i)));
  return Buffer.concat(cells.map(firstCell));
}

/** Where a block ends depends on the rows alone, and not on how they were batched. So do the bytes of the zip. */
export async function* csvBlocks(batches: AsyncIterable<RowBatch>, names: readonly string[]): AsyncGenerator<Block> {
  let bytes = Buffer.alloc(0);
  let ends: number[] = [];
  for await (const batch of batches) {
    if (batch.rows === 0) continue;
    const pieces = piecesOf(batch, names);
    const needed = BLOCK_BYTES + pieces.reduce((sum, piece) => sum + longestCell(piece), 0) + SLACK;
    if (bytes.length < needed) bytes = Buffer.concat([bytes], needed);

    for (let row = 0; row < batch.rows;) {
      row = fill(bytes, ends, pieces, row, batch.rows);
      if (ends.at(-1)! < BLOCK_BYTES) break;
      yield { bytes: bytes.subarray(0, ends.at(-1)), ends };
      ends = [];
    }
  }
  if (ends.length > 0) yield { bytes: bytes.subarray(0, ends.at(-1)), ends };
}

/** Adds rows until the block is full or the batch is done, and returns the next row. */
function fill(bytes: Buffer, ends: number[], pieces: Piece[], row: number, rows: number): number {
  const target = viewOf(bytes);
  for (let at = ends.at(-1) ?? 0; row < rows && at < BLOCK_BYTES; row++) {
    for (let i = 0; i < pieces.length; i++) {
      const piece = pieces[i]!;
      const { offsets, view } = piece;
      const code = piece.codes[row]!;
      const start = offsets[code]!;
      const length = offsets[code + 1]! - start;
      if (length > NATIVE_COPY_BYTES) piece.bytes.copy(bytes, at, start, start + length);
      else for (let k = 0; k < length; k += 4) target.setInt32(at + k, view.getInt32(start + k, true), true);
      at += length;
    }
    ends.push(at);
  }
  return row;
}

/** Each different value is formatted once. Most columns of a survey are empty or constant, and are copied together. */
function piecesOf({ rows, columns }: RowBatch, names: readonly string[]): Piece[] {
  const pieces: Piece[] = [];
  const add = ({ bytes, offsets }: Cells, codes: Column["codes"]): number =>
    pieces.push({ bytes, offsets, view: viewOf(bytes), codes });

  const zeros = new Uint16Array(rows);
  const constants: Buffer[] = [];
  const endRun = (): void => {
    if (constants.length === 0) return;
    const bytes = Buffer.concat([...constants.splice(0), Buffer.alloc(SLACK)]);
    add({ bytes, offsets: Int32Array.of(0, bytes.length - SLACK) }, zeros);
  };

  for (const [i, name] of names.entries()) {
    const column = columns.get(name) ?? EMPTY;
    const cells = cellsOf(column, endingOf(names, i));
    if (cells.offsets.length === 2) {
      constants.push(firstCell(cells));
    } else {
      endRun();
      add(cells, column.codes);
    }
  }
  endRun();
  return pieces;
}

function longestCell({ offsets }: Cells): number {
  let longest = 0;
  for (let i = 1; i < offsets.length; i++) longest = Math.max(longest, offsets[i]! - offsets[i - 1]!);
  return longest;
}

const endingOf = (names: readonly string[], index: number): string => (index === names.length - 1 ? "\r\n" : ",");

const firstCell = ({ bytes, offsets }: Cells): Buffer => bytes.subarray(0, offsets[1]);

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
