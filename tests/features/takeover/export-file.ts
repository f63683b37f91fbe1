import { readExport } from "@/lib/features/takeover/read-export";

/** A CSV file with every column that any row has, and `null` in the gaps, as Databricks saves it. */
export function csvOf(rows: object[]) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return [columns, ...rows.map((row) => columns.map((column) => row[column] ?? "null"))].join("\n");
}

export const readRows = (rows: object[]) => readExport("export.csv", Buffer.from(csvOf(rows)));

/** The `stacked_*` columns of one stack. */
export const stamped = (stack, tableVersion, release?, releaseTableVersion?) => ({
  [`stacked_${stack}_table_version`]: tableVersion,
  [`stacked_${stack}_published_version`]: release,
  [`stacked_${stack}_published_table_version`]: releaseTableVersion,
});
