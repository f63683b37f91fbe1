import { readFile } from "node:fs/promises";
import { CuratorError } from "@/lib/base/errors";
import { columnOfValues, type ColumnType, type Value } from "@/lib/formats/parquet/column";
import { encodeColumn } from "@/lib/formats/parquet/encode-column";
import type { ParquetField } from "@/lib/formats/parquet/footer";
import { ParquetFile, type WrittenFile } from "@/lib/formats/parquet/parquet-file";

const ROWS_A_GROUP = 65_536;

type Cell = string | null;

/** One chunk of a result, as a file that the rest of the lake's code can read. Runs on a thread. */
export async function chunkToParquet(input: {
  chunkPath: string;
  fields: ParquetField[];
  path: string;
}): Promise<WrittenFile> {
  const rows = parseRows(await readFile(input.chunkPath, "utf8"), input.fields.length);
  const file = new ParquetFile(input.path, input.fields);
  for (let start = 0; start < rows.length; start += ROWS_A_GROUP) {
    const group = rows.slice(start, start + ROWS_A_GROUP);
    const valuesOf = (type: ColumnType, i: number): Value[] => group.map((row) => valueOf(row[i] ?? null, type));
    file.writeRowGroup(input.fields.map(({ type }, i) => encodeColumn(columnOfValues(type, valuesOf(type, i)))));
  }
  return file.finish();
}

/** The parser's own error would quote respondents' values. */
function parseRows(text: string, width: number): Cell[][] {
  try {
    const rows = JSON.parse(text) as Cell[][];
    if (rows.every((row) => Array.isArray(row) && row.length === width)) return rows;
  } catch {}
  throw unreadable();
}

function valueOf(cell: Cell, type: ColumnType): Value {
  if (cell === null || type === "string") return cell;
  const number = Number(cell);
  if (cell === "" || !Number.isFinite(number)) throw unreadable();
  return type === "float" ? Math.fround(number) : number;
}

const unreadable = (): CuratorError =>
  new CuratorError("DATABRICKS_BAD_REPLY", {
    message: "A chunk of rows from Databricks is incomplete, or does not have the requested columns.",
    nextStep: "If this continues, run gld-curator verify.",
    transient: true,
  });
