import { hasErrorCode } from "@/lib/base/errors";
import type { Table } from "./table";

// Predictive optimization keeps each column's minimum and maximum, which are respondents' values, apart from the rows.
// Its compactions would also lose their files to a purge's vacuum.

/** Set on the table itself. One that is inherited reads otherwise, and can change without us. */
export const TURNED_OFF = "DISABLE";

export const turningOff = (table: Table): string => `ALTER TABLE ${table.sql} DISABLE PREDICTIVE OPTIMIZATION`;

/** In Databricks' words. Null where it names none, as in a region that lacks the feature. */
export async function predictiveOptimizationOf(table: Table): Promise<string | null> {
  const rows = await table.warehouse.query(`DESCRIBE TABLE EXTENDED ${table.sql}`);
  return rows.findLast(({ col_name: name }) => name === "Predictive Optimization")?.data_type ?? null;
}

export async function stopGatheringStatistics(table: Table): Promise<void> {
  const setting = await predictiveOptimizationOf(table);
  if (setting === TURNED_OFF) return;
  await table.write(turningOff(table)).catch((error: unknown) => {
    if (setting !== null || !hasErrorCode(error, "DATABRICKS_STATEMENT_FAILED")) throw error;
  });
}

/** Without ALL, those that Databricks gathered by itself would stay. */
export const dropStatistics = (table: Table): Promise<void> =>
  table.write(`ANALYZE TABLE ${table.sql} DROP ALL STATISTICS`);
