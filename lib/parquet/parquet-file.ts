import { createHash } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import type { SchemaElement } from "hyparquet-writer";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import type { ColumnType } from "./column";
import type { EncodedColumn } from "./encode-column";
import { physicalTypes } from "./plain";

export type ParquetField = { name: string; type: ColumnType };

export type WrittenFile = { path: string; rows: number; size: number; sha256: string };

type RowGroup = Parameters<typeof writeMetadata>[1]["row_groups"][number];

const MAGIC = Buffer.from("PAR1");

// hyparquet-writer gives the newer INTEGER annotation a Thrift type that Arrow refuses, so integers have only the older.
const annotations: Partial<Record<ColumnType, Partial<SchemaElement>>> = {
  byte: { converted_type: "INT_8" },
  short: { converted_type: "INT_16" },
  string: { converted_type: "UTF8", logical_type: { type: "STRING" } },
};

/** A new Parquet file of flat, nullable columns. The same columns always give the same bytes. */
export class ParquetFile {
  private readonly groups: RowGroup[] = [];
  private readonly hash = createHash("sha256");
  private size = 0;
  private rows = 0;

  constructor(
    private readonly path: string,
    private readonly fields: readonly ParquetField[],
  ) {
    writeFileSync(path, "", { flag: "wx" });
    this.append(MAGIC);
  }

  /** Each takes memory until the footer is written. */
  get columnChunks(): number {
    return this.groups.length * this.fields.length;
  }

  writeRowGroup(columns: readonly EncodedColumn[]): void {
    const rows = columns[0]?.source.codes.length ?? 0;
    const pieces: Uint8Array[] = [];
    let offset = this.size;
    let groupSize = 0;

    const chunks = columns.map(({ dictionaryPage, dataPage, nulls }, i): RowGroup["columns"][number] => {
      const { name, type } = this.fields[i]!;
      const start = offset;
      let uncompressedSize = 0;
      for (const page of dictionaryPage ? [dictionaryPage, dataPage] : [dataPage]) {
        pieces.push(page.header, page.body);
        offset += page.header.length + page.body.length;
        uncompressedSize += page.header.length + page.uncompressedSize;
      }
      groupSize += uncompressedSize;
      return {
        file_offset: BigInt(start),
        meta_data: {
          type: physicalTypes[type],
          encodings: dictionaryPage ? ["PLAIN", "RLE", "RLE_DICTIONARY"] : ["PLAIN", "RLE"],
          path_in_schema: [name],
          codec: "SNAPPY",
          num_values: BigInt(rows),
          total_uncompressed_size: BigInt(uncompressedSize),
          total_compressed_size: BigInt(offset - start),
          data_page_offset: BigInt(offset - dataPage.header.length - dataPage.body.length),
          dictionary_page_offset: dictionaryPage ? BigInt(start) : undefined,
          statistics: { null_count: BigInt(nulls) },
        },
      };
    });

    this.groups.push({ columns: chunks, num_rows: BigInt(rows), total_byte_size: BigInt(groupSize) });
    this.rows += rows;
    this.append(Buffer.concat(pieces));
  }

  finish(): WrittenFile {
    const footer = new ByteWriter();
    writeMetadata(footer, {
      version: 1,
      created_by: "gld-curator",
      schema: [{ name: "schema", num_children: this.fields.length }, ...this.fields.map(schemaElement)],
      num_rows: BigInt(this.rows),
      row_groups: this.groups,
      metadata_length: 0,
    });
    footer.appendBytes(MAGIC);
    this.append(footer.getBytes());
    return { path: this.path, rows: this.rows, size: this.size, sha256: this.hash.digest("hex") };
  }

  // Opened for each row group, so that a failed conversion has nothing to close.
  private append(bytes: Uint8Array): void {
    appendFileSync(this.path, bytes);
    this.hash.update(bytes);
    this.size += bytes.length;
  }
}

const schemaElement = ({ name, type }: ParquetField): SchemaElement => ({
  name,
  type: physicalTypes[type],
  repetition_type: "OPTIONAL",
  ...annotations[type],
});
