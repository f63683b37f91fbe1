import type { RowCount, RowCounter } from "@/lib/adapters/lake/export/codec";
import { COMMA, CR, LF, QUOTE } from "./csv-cells";

// Where the parser is after a byte. A scan stops at any of the last three.
const [BARE, QUOTED, AFTER_QUOTE, AFTER_COMMA, AFTER_CR, AFTER_LF, FAULT] = [0, 1, 2, 3, 4, 5, 6];

/** RFC 4180's grammar. */
function nextState(state: number, byte: number): number {
  if (state === QUOTED) return byte === QUOTE ? AFTER_QUOTE : QUOTED;
  if (state === AFTER_CR) return byte === LF ? AFTER_LF : FAULT;
  if (byte === COMMA) return AFTER_COMMA;
  if (byte === CR) return AFTER_CR;
  if (byte === QUOTE) return state === BARE ? FAULT : QUOTED;
  return byte === LF || state === AFTER_QUOTE ? FAULT : BARE;
}

/** Cells are a byte or two long, so a branch on each byte would mostly be mispredicted. */
const TRANSITIONS = new Uint8Array(FAULT << 8).map((_, index) => nextState(index >> 8, index & 0xff));

/** Parses RFC 4180 strictly, a chunk at a time. It makes strings of only one column, and so keeps up with inflating. */
export class CsvCounter implements RowCounter {
  private readonly count: RowCount = { header: [], runs: [] };
  private state = AFTER_LF;
  private field = 0;
  private records = 0;
  private chosen = -1;
  /** What earlier chunks held of a field that is wanted. */
  private begun: Buffer[] = [];
  private lastCell: Buffer | null = null;

  constructor(private readonly column: string) {}

  add(chunk: Buffer): void {
    for (let start = 0, end; start < chunk.length; start = end) {
      const { field } = this;
      const isWanted = this.records === 0 || field === this.chosen;
      end = this.scan(chunk, start, isWanted ? field + 1 : field < this.chosen ? this.chosen : -1);
      if (this.state === FAULT) throw this.fault("a quote or line break out of place");
      if (this.state === AFTER_LF) this.endRecord();
      else if (isWanted && this.field > field) this.take(chunk.subarray(start, end - 1));
      else if (isWanted) this.begun.push(Buffer.from(chunk.subarray(start, end)));
    }
  }

  finish(): RowCount {
    if (this.records === 0 || this.state !== AFTER_LF) throw this.fault("no line end");
    return this.count;
  }

  /** Reads on to the start of field `until`, or a line break, and returns the place. */
  private scan(chunk: Buffer, at: number, until: number): number {
    let { state, field } = this;
    do {
      state = TRANSITIONS[(state << 8) | chunk[at++]!]!;
      field += Number(state === AFTER_COMMA);
    } while (at < chunk.length && field !== until && state < AFTER_CR);
    this.state = state;
    this.field = state === AFTER_CR ? field + 1 : field;
    return at;
  }

  private take(rest: Buffer): void {
    const cell = this.begun.length > 0 ? Buffer.concat([...this.begun.splice(0), rest]) : rest;
    if (this.records === 0) return void this.count.header.push(textOf(cell));
    if (this.lastCell?.equals(cell)) return;
    this.lastCell = Buffer.from(cell);
    this.count.runs.push({ value: textOf(cell), rows: 0 });
  }

  private endRecord(): void {
    const { header, runs } = this.count;
    if (this.field !== header.length) throw this.fault(`${this.field} fields, not ${header.length}`);
    this.field = 0;
    if (this.records++ === 0) {
      this.chosen = header.indexOf(this.column);
      return;
    }
    if (runs.length === 0) runs.push({ value: null, rows: 0 });
    runs.at(-1)!.rows++;
  }

  private fault(what: string): Error {
    return new Error(`Record ${this.records + 1} has ${what}.`);
  }
}

const textOf = (cell: Buffer): string =>
  cell[0] === QUOTE ? cell.toString("utf8", 1, cell.length - 1).replaceAll('""', '"') : cell.toString();
