import { COMMA, CR, LF, QUOTE } from "./csv-cells";

export type CsvCount = {
  header: string[];
  /** Consecutive rows that have the same value in the chosen column. Without that column, it is null. */
  runs: { value: string | null; rows: number }[];
};

// Where the parser is: before a field, in one without quotes, in one with, after a quote in that, or after a CR.
const [START, BARE, QUOTED, AFTER_QUOTE, AFTER_CR] = [0, 1, 2, 3, 4];

/** Parses RFC 4180 strictly, a chunk at a time. It makes strings of only one column, and so keeps up with inflating. */
export class CsvCounter {
  private readonly count: CsvCount = { header: [], runs: [] };
  private state = START;
  private field = 0;
  private records = 0;
  private chosen = -1;
  /** What earlier chunks held of a field that is wanted. */
  private begun: Buffer[] = [];
  private lastCell: Buffer | null = null;

  constructor(private readonly column: string) {}

  add(chunk: Buffer): void {
    let { state, field } = this;
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (state === QUOTED) {
        if (byte === QUOTE) state = AFTER_QUOTE;
      } else if (state === AFTER_CR) {
        if (byte !== LF) throw this.fault("a carriage return without a line feed");
        this.endRecord(field);
        [state, field, start] = [START, 0, at + 1];
      } else if (byte === COMMA || byte === CR) {
        if (field === this.chosen || this.records === 0) this.take(chunk, start, at);
        state = byte === CR ? AFTER_CR : START;
        field++;
        start = at + 1;
      } else if (byte === QUOTE) {
        if (state === BARE) throw this.fault("a quote in a field without quotes");
        state = QUOTED;
      } else {
        if (state === AFTER_QUOTE || byte === LF) throw this.fault("text after a closing quote, or a bare line feed");
        state = BARE;
      }
    }
    if (field === this.chosen || this.records === 0) this.begun.push(Buffer.from(chunk.subarray(start)));
    this.state = state;
    this.field = field;
  }

  finish(): CsvCount {
    if (this.records === 0 || this.state !== START || this.field > 0) throw this.fault("no line end");
    return this.count;
  }

  private take(chunk: Buffer, start: number, end: number): void {
    const rest = chunk.subarray(start, end);
    const cell = this.begun.length > 0 ? Buffer.concat([...this.begun.splice(0), rest]) : rest;
    if (this.records === 0) return void this.count.header.push(textOf(cell));
    if (this.lastCell?.equals(cell)) return;
    this.lastCell = Buffer.from(cell);
    this.count.runs.push({ value: textOf(cell), rows: 0 });
  }

  private endRecord(fields: number): void {
    const { header, runs } = this.count;
    if (fields !== header.length) throw this.fault(`${fields} fields, not ${header.length}`);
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
