export type DtaColumn = {
  name: string;
  type: "byte" | "int" | "long" | "float" | "double" | "str";
  label?: string;
  valueLabels?: Record<number, string>;
  /** Null is Stata's `.`, or the empty string. */
  values: (number | string | null)[];
};

type Cell = DtaColumn["values"][number];
type Storage = { code: number; width: number; format: string; write: (rows: Buffer, at: number, cell: Cell) => void };

// Stata keeps the top of each type's range for missing values, the first of which is `.`.
// prettier-ignore
const numbers = {
  byte:   { code: 65530, width: 1, format: "%8.0g",  lowest: -127,           missing: 101,           put: "writeInt8" },
  int:    { code: 65529, width: 2, format: "%8.0g",  lowest: -32_767,        missing: 32_741,        put: "writeInt16LE" },
  long:   { code: 65528, width: 4, format: "%12.0g", lowest: -2_147_483_647, missing: 2_147_483_621, put: "writeInt32LE" },
  float:  { code: 65527, width: 4, format: "%9.0g",  lowest: -(2 ** 127),    missing: 2 ** 127,      put: "writeFloatLE" },
  double: { code: 65526, width: 8, format: "%10.0g", lowest: -(2 ** 1023),   missing: 2 ** 1023,     put: "writeDoubleLE" },
} as const;

const MAX_STRING = 2045;
const [NAME_WIDTH, FORMAT_WIDTH, LABEL_WIDTH] = [129, 57, 321];
const MAP_ENTRIES = 14;

/** A Stata file in format 118, with no timestamp so that equal data give equal bytes. Throws on a value that does not fit. */
export function encodeDta(columns: DtaColumn[], datasetLabel = ""): Buffer {
  const rowCount = columns[0]?.values.length ?? 0;
  const uneven = columns.find(({ values }) => values.length !== rowCount);
  if (uneven) throw new RangeError(`${uneven.name} has ${uneven.values.length} values, not ${rowCount}.`);

  const stored = columns.map((column) => ({ ...column, ...storageOf(column) }));
  const each = (field: (column: DtaColumn & Storage) => Buffer): Buffer => Buffer.concat(stored.map(field));
  const label = Buffer.from(datasetLabel);
  const header = tagged(
    "header",
    tagged("release", Buffer.from("118")),
    tagged("byteorder", Buffer.from("LSF")),
    tagged("K", uint16(columns.length)),
    tagged("N", uint64(rowCount)),
    tagged("label", uint16(label.length), label),
    tagged("timestamp", Buffer.alloc(1)),
  );
  const mapOf = (offsets: number[]): Buffer => tagged("map", ...offsets.map(uint64));

  // prettier-ignore
  const sections = [
    Buffer.concat([Buffer.from("<stata_dta>"), header]),
    mapOf(Array<number>(MAP_ENTRIES).fill(0)),
    tagged("variable_types", each(({ code }) => uint16(code))),
    tagged("varnames", each(({ name }) => padded(name, NAME_WIDTH))),
    tagged("sortlist", Buffer.alloc(2 * (columns.length + 1))),
    tagged("formats", each(({ format }) => padded(format, FORMAT_WIDTH))),
    tagged("value_label_names", each(({ name, valueLabels }) => padded(valueLabels ? name : "", NAME_WIDTH))),
    tagged("variable_labels", each((column) => padded(column.label ?? "", LABEL_WIDTH))),
    tagged("characteristics"),
    tagged("data", rowsOf(stored, rowCount)),
    tagged("strls"),
    tagged("value_labels", each(labelTable)),
    Buffer.from("</stata_dta>"),
  ];
  let end = 0;
  return Buffer.concat(sections.with(1, mapOf([0, ...sections.map(({ length }) => (end += length))])));
}

function storageOf({ name, type, values }: DtaColumn): Storage {
  const misfit = (cell: Cell): Error => new RangeError(`${JSON.stringify(cell)} does not fit ${name}, a ${type}.`);
  if (type === "str") {
    const width = values.reduce<number>((most, cell) => Math.max(most, Buffer.byteLength(String(cell ?? ""))), 1);
    if (width > MAX_STRING) throw new RangeError(`${name} holds a text of more than ${MAX_STRING} bytes.`);
    const write: Storage["write"] = (rows, at, cell) => {
      if (typeof cell === "number") throw misfit(cell);
      if (cell) rows.write(cell, at);
    };
    return { code: width, width, format: `%${width}s`, write };
  }

  const { lowest, missing, put, ...layout } = numbers[type];
  const isWhole = type !== "float" && type !== "double";
  const write: Storage["write"] = (rows, at, cell) => {
    if (typeof cell === "string") throw misfit(cell);
    if (cell !== null && !(cell >= lowest && cell < missing && (!isWhole || Number.isInteger(cell))))
      throw misfit(cell);
    rows[put](cell ?? missing, at);
  };
  return { ...layout, write };
}

function rowsOf(columns: (DtaColumn & Storage)[], rowCount: number): Buffer {
  const rowWidth = columns.reduce((sum, { width }) => sum + width, 0);
  const rows = Buffer.alloc(rowCount * rowWidth);
  let offset = 0;
  for (const { values, width, write } of columns) {
    values.forEach((cell, row) => write(rows, row * rowWidth + offset, cell));
    offset += width;
  }
  return rows;
}

/** Each labelled variable gets a table of its own, under its own name. */
function labelTable({ name, valueLabels }: DtaColumn): Buffer {
  if (!valueLabels) return Buffer.alloc(0);
  const entries = Object.entries(valueLabels).sort(([a], [b]) => Number(a) - Number(b));
  const texts = entries.map(([, text]) => Buffer.from(`${text}\0`));
  let textLength = 0;
  const offsets = texts.map(({ length }) => (textLength += length) - length);
  const counts = [entries.length, textLength, ...offsets, ...entries.map(([code]) => Number(code))];
  const table = Buffer.concat([...counts.map(int32), ...texts]);
  return tagged("lbl", int32(table.length), padded(name, NAME_WIDTH), Buffer.alloc(3), table);
}

const tagged = (tag: string, ...parts: Buffer[]): Buffer =>
  Buffer.concat([Buffer.from(`<${tag}>`), ...parts, Buffer.from(`</${tag}>`)]);

function padded(text: string, width: number): Buffer {
  if (Buffer.byteLength(text) >= width) throw new RangeError(`"${text}" is longer than ${width - 1} bytes.`);
  return Buffer.concat([Buffer.from(text)], width);
}

function filled(width: number, write: (bytes: Buffer) => void): Buffer {
  const bytes = Buffer.alloc(width);
  write(bytes);
  return bytes;
}

const uint16 = (value: number): Buffer => filled(2, (bytes) => bytes.writeUInt16LE(value));
const int32 = (value: number): Buffer => filled(4, (bytes) => bytes.writeInt32LE(value));
const uint64 = (value: number): Buffer => filled(8, (bytes) => bytes.writeBigUInt64LE(BigInt(value)));
