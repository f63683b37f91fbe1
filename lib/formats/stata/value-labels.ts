import type { CuratorError } from "@/lib/base/errors";
import type { Cursor } from "./cursor";
import { fieldWidths, firstMissing, isTagged } from "./format";
import type { Header } from "./header";
import { damaged, overLimit } from "./refusals";
import type { TextReader } from "./text";

/** Texts by code. The keys of missing codes are `.` and `.a` to `.z`. */
export type ValueLabels = Record<string, string>;

/** Over all tables, each counted once for every variable that uses it, because that is how often it is stored. */
const MAX_LABEL_BYTES = 16 << 20;
const BYTES_AROUND_A_LABEL = 16;

/** Reads the last section of the file, and so also proves that a tagged file is whole. */
export function readValueLabels(cursor: Cursor, text: TextReader, header: Header): Map<string, ValueLabels> {
  const { format } = header;
  const tables = new Map<string, ValueLabels>();
  const uses = new Map<string, number>();
  for (const { valueLabelName } of header.descriptors) uses.set(valueLabelName, (uses.get(valueLabelName) ?? 0) + 1);
  let room = MAX_LABEL_BYTES;

  function readTable(): void {
    const { name, entries } = (format >= 108 ? readIndexedTable : readEightByteTable)(cursor, text, format);
    const table: ValueLabels = {};
    room -= name.length + BYTES_AROUND_A_LABEL;
    for (const [code, label] of entries) {
      room -= (label.length + BYTES_AROUND_A_LABEL) * (uses.get(name) ?? 1);
      if (room < 0) break;
      table[keyOf(code, format)] = label;
    }
    if (room < 0) throw tooManyLabels(cursor);
    tables.set(name, table);
  }

  cursor.position = header.valueLabelsAt;
  if (!isTagged(format)) {
    while (cursor.position < cursor.size) readTable();
    return tables;
  }
  cursor.expect("<value_labels>");
  while (cursor.accept("<lbl>")) {
    readTable();
    cursor.expect("</lbl>");
  }
  cursor.expect("</value_labels></stata_dta>");
  return tables;
}

type Table = { name: string; entries: Iterable<[code: number, label: string]> };

function readIndexedTable(cursor: Cursor, text: TextReader, format: number): Table {
  const length = cursor.uint(4);
  const name = text.field(cursor.bytes(fieldWidths(format).name));
  cursor.skip(3);
  const [count, textLength] = [cursor.uint(4), cursor.uint(4)];
  if (length !== 8 + 8 * count + textLength) throw badLabels(cursor);
  if (length > MAX_LABEL_BYTES) throw tooManyLabels(cursor);
  const offsets = Array.from({ length: count }, () => cursor.uint(4));
  const codes = Array.from({ length: count }, () => cursor.uint(4) | 0);
  const texts = cursor.bytes(textLength);

  // Lazily, because any number of codes can point at one long text.
  function* entries(): Iterable<[number, string]> {
    for (const [i, offset] of offsets.entries()) {
      if (offset >= textLength) throw badLabels(cursor);
      yield [codes[i]!, text.field(texts.subarray(offset))];
    }
  }
  return { name, entries: entries() };
}

function readEightByteTable(cursor: Cursor, text: TextReader, format: number): Table {
  const count = cursor.uint(2);
  const name = text.field(cursor.bytes(fieldWidths(format).name));
  cursor.skip(1);
  const codes = Array.from({ length: count }, () => (cursor.uint(2) << 16) >> 16);
  return { name, entries: codes.map((code) => [code, text.field(cursor.bytes(8))]) };
}

function keyOf(code: number, format: number): string {
  const letter = code - firstMissing(format, "integer");
  if (letter < 0) return String(code);
  return letter === 0 ? "." : `.${String.fromCharCode(96 + letter)}`;
}

const badLabels = (cursor: Cursor): CuratorError => damaged(cursor.fileName, "its value labels cannot be read");

const tooManyLabels = (cursor: Cursor): CuratorError =>
  overLimit(cursor.fileName, `more than ${MAX_LABEL_BYTES >> 20} MiB of value labels`);
