import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import type { Threads } from "@/lib/base/threads";
import type { ColumnType } from "@/lib/formats/parquet/column";
import type { WrittenFile } from "@/lib/formats/parquet/parquet-file";
import { identifier } from "./sql";
import type { Warehouse } from "./warehouse";

/** `from` is all that follows the word FROM. */
export type Selection = { columns: readonly { name: string; type: string }[]; from: string };

/** Gives the selected rows as Parquet files in `scratchDir`. */
export type DownloadRows = (selection: Selection, scratchDir: string) => Promise<WrittenFile[]>;

export const rowDownloader =
  (warehouse: Warehouse, threads: Threads<Tasks>): DownloadRows =>
  async ({ columns, from }, scratchDir) => {
    const fields = columns.map(({ name, type }) => ({ name, type: type as ColumnType }));
    // Spark's text for a float or a double reads back as the same number, which the API does not promise of its own.
    const cells = fields.map(({ name }, i) => `CAST(${identifier(name)} AS string) AS c${i}`);
    const chunkPath = join(scratchDir, randomUUID());
    const files: WrittenFile[] = [];
    await warehouse.download(`SELECT ${cells.join(", ")} FROM ${from}`, chunkPath, async () => {
      const file = await threads.run("chunkToParquet", { chunkPath, fields, path: join(scratchDir, randomUUID()) });
      files.push(file);
      return file.rows;
    });
    await rm(chunkPath, { force: true });
    return files;
  };
