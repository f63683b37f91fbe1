import { z } from "zod";
import { defineCommand, identifier, manyOf, optionalReason } from "@/lib/core/command";
import { SYNC } from "@/lib/core/runs/queue";
import { stacks } from "@/lib/core/surveys/stacks";
import { MAX_ROWS } from "@/lib/formats/workbook/limits";
import { EVERY_TABLE, noteAdopted, requireOurTableNames } from "./adopted-tables";
import { predecessorRow } from "./predecessor-row";
import { takeOverFrom } from "./take-over";

/** Takes the rows of an export of the predecessor's `_ingestion_metadata`, and gives the report. */
export const takeOver = defineCommand({
  role: "admin",
  input: z.object({ fileName: identifier, rows: z.array(predecessorRow).min(1).max(MAX_ROWS) }),
  apply: (change, from, { destination }) => takeOverFrom(change, from, destination),
});

/** Refusals name a table with its catalog and schema, so it may be given that way. */
const tableName = identifier.transform((name) =>
  name
    .replace(/.*\.|`/g, "")
    .trim()
    .toLowerCase(),
);

/** Lets jobs write to Databricks tables that something else created, and has what was refused tried again. */
export const adoptTables = defineCommand({
  role: "admin",
  input: z.object({
    tables: z.union([z.literal("all"), manyOf(tableName).min(1)], "Name at least one table."),
    reason: optionalReason,
  }),
  async apply(change, { tables, reason }) {
    const { tx } = change;
    if (tables !== "all") await requireOurTableNames(tx, tables);
    const adopted = await noteAdopted(change, tables === "all" ? [EVERY_TABLE] : tables);
    if (adopted.length === 0) return { adopted };

    for (const table of adopted) {
      const what = table === EVERY_TABLE ? "every table" : `the table ${table}`;
      change.audit({ type: "table.adopted", subject: table, summary: `adopted ${what}, to be overwritten`, reason });
    }
    const ofTables = tables === "all" ? {} : { surveyId: { in: adopted } };
    await tx.version.updateMany({ where: { ...ofTables, error: { not: null } }, data: { readToken: null } });
    // The daily job asks for the stacks too, but only at its end, and a purge must not wait for that.
    for (const subject of stacks) change.request({ job: "stack", subject });
    change.request(SYNC);
    return { adopted };
  },
});
