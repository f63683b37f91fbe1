import { createHash } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import type { EncodedColumn } from "./encode-column";
import { Footer, type ParquetField } from "./footer";

export type WrittenFile = { path: string; rows: number; size: number; sha256: string };

const MAGIC = Buffer.from("PAR1");

/** A new Parquet file of flat, nullable columns. The same columns always give the same bytes. */
export class ParquetFile {
  private readonly footer: Footer;
  private readonly hash = createHash("sha256");
  private size = 0;

  constructor(
    private readonly path: string,
    fields: readonly ParquetField[],
  ) {
    this.footer = new Footer(fields);
    writeFileSync(path, "", { flag: "wx" });
    this.append([MAGIC]);
  }

  /** Each takes memory until the footer is written, and again in every reader. */
  get columnChunks(): number {
    return this.footer.columnChunks;
  }

  writeRowGroup(columns: readonly EncodedColumn[]): void {
    this.footer.addRowGroup(columns, this.size);
    const pages = columns.flatMap(({ dictionaryPage, dataPage }) =>
      dictionaryPage ? [dictionaryPage, dataPage] : dataPage,
    );
    this.append(pages.flatMap(({ header, body }) => [header, body]));
  }

  finish(): WrittenFile {
    const metadata = this.footer.toBytes();
    const length = Buffer.alloc(4);
    length.writeUInt32LE(metadata.length);
    this.append([metadata, length, MAGIC]);
    return { path: this.path, rows: this.footer.rows, size: this.size, sha256: this.hash.digest("hex") };
  }

  // Opened for each row group, so that a failed conversion has nothing to close.
  private append(pieces: Uint8Array[]): void {
    const bytes = Buffer.concat(pieces);
    appendFileSync(this.path, bytes);
    this.hash.update(bytes);
    this.size += bytes.length;
  }
}
