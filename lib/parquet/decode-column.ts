import type { SchemaElement } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { readDataPage } from "hyparquet/src/datapage.js";
import { readPlain } from "hyparquet/src/plain.js";
import { getSchemaPath } from "hyparquet/src/schema.js";
import type { DecodedArray, PageHeader } from "hyparquet/src/types.js";
import { uncompressSync } from "snappy";
import type { Column, ColumnType } from "./column";
import { physicalTypes } from "./plain";

/**
 * Undoes `encodeColumn`, for a chunk of one data page and perhaps a dictionary. It uses hyparquet's page functions,
 * since its column reader would look up every row's entry, and finding the entries again takes most of the time.
 */
export function decodeColumn(chunk: ArrayBuffer, element: SchemaElement, type: ColumnType): Column {
  const physicalType = physicalTypes[type];
  if (element.type !== physicalType) throw new Error(`Column ${element.name} is not stored as ${type}.`);
  const pages = pagesOf(chunk);
  const [dictionaryPage, dataPage] = pages.length === 1 ? [undefined, pages[0]] : pages;
  const dictionaryHeader = dictionaryPage?.header.dictionary_page_header;
  const dataHeader = dataPage?.header.data_page_header;
  if (!dataHeader || pages.length !== (dictionaryHeader ? 2 : 1)) {
    throw new Error(`Column ${element.name} was not written by this encoder.`);
  }

  const { definitionLevels, dataPage: values } = readDataPage(dataPage.bytes, dataHeader, {
    type: physicalType,
    element,
    pathInSchema: [element.name],
    schemaPath: getSchemaPath([{ name: "schema", num_children: 1 }, element], [element.name]),
    codec: "SNAPPY",
    parsers: DEFAULT_PARSERS,
  });
  const entries = dictionaryHeader
    ? readPlain(
        { view: new DataView(dictionaryPage.bytes.buffer), offset: 0 },
        physicalType,
        dictionaryHeader.num_values,
        0,
      )
    : values;
  const codes = codesOf(definitionLevels, dictionaryHeader ? values : null, entries.length);
  const count = entries.length + (values.length < codes.length ? 1 : 0);

  if (type !== "string") {
    const numbers = new Float64Array(count).fill(NaN);
    numbers.set(entries as ArrayLike<number>);
    return { type, codes, numbers };
  }
  // Each text is a view into its page.
  const texts = entries as Uint8Array[];
  return {
    type,
    codes,
    bytes: Buffer.from((dictionaryPage ?? dataPage).bytes.buffer),
    starts: new Int32Array(count).map((_, entry) => texts[entry]?.byteOffset ?? 0),
    lengths: new Int32Array(count).map((_, entry) => texts[entry]?.length ?? -1),
  };
}

function pagesOf(chunk: ArrayBuffer): { header: PageHeader; bytes: Uint8Array }[] {
  const reader = { view: new DataView(chunk), offset: 0 };
  const pages = [];
  while (reader.offset < chunk.byteLength) {
    const header = parquetHeader(reader);
    const compressed = new Uint8Array(chunk, reader.offset, header.compressed_page_size);
    reader.offset += compressed.length;
    // Copied, so that each page starts its own buffer.
    pages.push({ header, bytes: new Uint8Array(uncompressSync(compressed, { asBuffer: true }) as Buffer) });
  }
  return pages;
}

/** Without `indices`, each value is an entry of its own. */
function codesOf(levels: ArrayLike<number>, indices: DecodedArray | null, nullCode: number): Uint16Array {
  const codes = new Uint16Array(levels.length).fill(nullCode);
  if (nullCode === 0) return codes;
  for (let row = 0, filled = 0; row < levels.length; row++) {
    if (levels[row] === 0) continue;
    codes[row] = indices ? (indices[filled] as number) : filled;
    filled++;
  }
  return codes;
}
