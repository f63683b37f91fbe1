import { formatNumber } from "@/lib/base/format";
import type { Cursor } from "./cursor";
import { fieldWidths, isReadable, isTagged, storageOf, type Storage } from "./format";
import { damaged, notStata, overLimit, truncated, unsupportedFormat } from "./refusals";
import type { TextReader } from "./text";

/** Stata's own limit. */
const MAX_VARIABLES = 120_000;
/** A row is in memory several times over while it is converted. GLD's are under a kilobyte. */
const MAX_ROW_BYTES = 32 << 20;
const OPENING_TAG = "<stata_dta>";

export type Descriptor = Storage & {
  name: string;
  label: string;
  format: string;
  valueLabelName: string;
  /** Of its cell within a row. */
  offset: number;
};

/** Everything before the rows, and where the later sections start. */
export type Header = {
  format: number;
  label: string;
  descriptors: Descriptor[];
  rows: number;
  rowWidth: number;
  rowsAt: number;
  longStringsAt: number | null;
  valueLabelsAt: number;
};

export function readHeader(cursor: Cursor, text: TextReader): Header {
  const opening = cursor.bytes(Math.min(cursor.size, OPENING_TAG.length)).toString("latin1");
  cursor.position = 0;
  return OPENING_TAG.startsWith(opening) ? readTaggedHeader(cursor, text) : readPlainHeader(cursor, text);
}

function readPlainHeader(cursor: Cursor, text: TextReader): Header {
  const [format, byteOrder, fileType] = [cursor.uint(1), cursor.uint(1), cursor.uint(1)];
  // Format 102 has 0 for its byte order.
  if (format < 102 || format > 116 || byteOrder > 2 || fileType !== 1) throw notStata(cursor.fileName);
  if (!isReadable(format)) throw unsupportedFormat(cursor.fileName, format);
  if (byteOrder === 0) throw damaged(cursor.fileName, "it names no byte order");
  cursor.littleEndian = byteOrder === 2;
  cursor.skip(1);

  const widths = fieldWidths(format);
  const count = cursor.uint(widths.variableCount);
  const rows = cursor.uint(widths.rowCount);
  const label = text.field(cursor.bytes(widths.label));
  if (format >= 105) cursor.skip(18); // The timestamp.
  const { descriptors, rowWidth } = readDescriptors(cursor, text, format, count);
  if (format >= 105) skipCharacteristics(cursor, widths.characteristicLength);

  const rowsAt = cursor.position;
  cursor.skip(rows * rowWidth);
  return { format, label, descriptors, rows, rowWidth, rowsAt, longStringsAt: null, valueLabelsAt: cursor.position };
}

function skipCharacteristics(cursor: Cursor, lengthWidth: number): void {
  for (;;) {
    const [kind, length] = [cursor.uint(1), cursor.uint(lengthWidth)];
    if (kind === 0 && length !== 0) throw damaged(cursor.fileName, "its notes do not end properly");
    if (kind === 0) return;
    cursor.skip(length);
  }
}

function readTaggedHeader(cursor: Cursor, text: TextReader): Header {
  cursor.expect(`${OPENING_TAG}<header>`);
  const digits = within(cursor, "release", () => cursor.bytes(3).toString("latin1"));
  if (!/^\d{3}$/.test(digits)) throw damaged(cursor.fileName, "it names no file format");
  const format = Number(digits);
  if (!isReadable(format) || !isTagged(format)) throw unsupportedFormat(cursor.fileName, format);
  within(cursor, "byteorder", () => {
    cursor.littleEndian = !cursor.accept("MSF");
    if (cursor.littleEndian) cursor.expect("LSF");
  });

  const widths = fieldWidths(format);
  const count = within(cursor, "K", () => cursor.uint(widths.variableCount));
  const rows = within(cursor, "N", () => cursor.uint(widths.rowCount));
  const label = within(cursor, "label", () => text.field(cursor.bytes(cursor.uint(format >= 118 ? 2 : 1))));
  within(cursor, "timestamp", () => cursor.skip(cursor.uint(1)));
  cursor.expect("</header>");
  // The map's earlier entries are unreliable in format 117, so the descriptors are read in sequence.
  const map = within(cursor, "map", () => Array.from({ length: 14 }, () => cursor.uint(8)));
  const [dataAt = 0, longStringsAt = 0, valueLabelsAt = 0, , end = 0] = map.slice(9);
  if (end > cursor.size) throw truncated(cursor.fileName, cursor.size, end);
  const { descriptors, rowWidth } = readDescriptors(cursor, text, format, count);

  cursor.position = dataAt;
  cursor.expect("<data>");
  const rowsAt = cursor.position;
  if (rowsAt + rows * rowWidth + "</data>".length !== longStringsAt) {
    throw damaged(cursor.fileName, `its data is not the size of the ${formatNumber(rows)} rows that it declares`);
  }
  cursor.skip(rows * rowWidth);
  cursor.expect("</data><strls>");
  return { format, label, descriptors, rows, rowWidth, rowsAt, longStringsAt: cursor.position, valueLabelsAt };
}

function readDescriptors(
  cursor: Cursor,
  text: TextReader,
  format: number,
  count: number,
): Pick<Header, "descriptors" | "rowWidth"> {
  if (count > MAX_VARIABLES) throw overLimit(cursor.fileName, `more than ${formatNumber(MAX_VARIABLES)} variables`);
  const widths = fieldWidths(format);
  const section = <T>(tag: string, read: () => T): T => (isTagged(format) ? within(cursor, tag, read) : read());
  const each = <T>(tag: string, read: () => T): T[] => section(tag, () => Array.from({ length: count }, read));
  const texts = (tag: string, width: number): string[] => each(tag, () => text.field(cursor.bytes(width)));

  const typeCodes = each("variable_types", () => cursor.uint(widths.typeCode));
  const names = texts("varnames", widths.name);
  section("sortlist", () => cursor.skip((count + 1) * widths.variableCount));
  const displayFormats = texts("formats", widths.format);
  const valueLabelNames = texts("value_label_names", widths.name);
  const labels = texts("variable_labels", widths.label);

  let rowWidth = 0;
  const descriptors = typeCodes.map((code, i): Descriptor => {
    const storage = storageOf(format, code);
    if (!storage) throw damaged(cursor.fileName, `variable ${i + 1} has the unknown type ${code}`);
    const { type, width } = storage;
    const offset = rowWidth;
    rowWidth += width;
    return {
      type,
      width,
      offset,
      name: names[i]!,
      label: labels[i]!,
      format: displayFormats[i]!,
      valueLabelName: valueLabelNames[i]!,
    };
  });
  if (rowWidth > MAX_ROW_BYTES) throw overLimit(cursor.fileName, `rows of more than ${MAX_ROW_BYTES >> 20} MiB`);
  return { descriptors, rowWidth };
}

function within<T>(cursor: Cursor, tag: string, read: () => T): T {
  cursor.expect(`<${tag}>`);
  const value = read();
  cursor.expect(`</${tag}>`);
  return value;
}
