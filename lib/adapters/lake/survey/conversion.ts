import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Warning } from "@/lib/base/errors";
import type { Content } from "@/lib/formats/delta/content";
import { encodeColumn, type EncodedColumn } from "@/lib/formats/parquet/encode-column";
import { ParquetFile, type WrittenFile } from "@/lib/formats/parquet/parquet-file";
import type { StataFile } from "@/lib/formats/stata/stata-file";
import { surveySchema } from "./survey-schema";

/** A footer is held in memory until its file ends, so a very wide or long table is split into several files. */
const MAX_CHUNKS_A_FILE = 40_000;

/** A Stata file as Parquet files that are not yet in any table. */
export type Conversion = Content & { rows: number; warnings: Warning[] };

/** `onRowGroup` sees each group's columns in the file's order, and must be done with them when it returns. */
export async function convert(
  source: StataFile,
  scratchDir: string,
  onRowGroup: (columns: EncodedColumn[], rowsSoFar: number) => void,
): Promise<Conversion> {
  const { definition, warnings } = surveySchema(source);
  const fields = source.variables.map(({ type }, i) => ({ name: definition.fields[i]!.name, type }));
  const files: WrittenFile[] = [];
  const nextFile = (): ParquetFile => new ParquetFile(join(scratchDir, `${files.length}.parquet`), fields);

  let file = nextFile();
  let rows = 0;
  for (const group of source.rowGroups()) {
    if (file.columnChunks >= MAX_CHUNKS_A_FILE) {
      files.push(file.finish());
      file = nextFile();
    }
    const columns = group.map((column) => encodeColumn(column));
    file.writeRowGroup(columns);
    rows += group[0]?.codes.length ?? 0;
    onRowGroup(columns, rows);
    // Snappy's native buffers are freed only when the event loop turns.
    await setImmediate();
  }
  files.push(file.finish());
  return { definition, files, rows, warnings: [...source.warnings(), ...warnings] };
}
