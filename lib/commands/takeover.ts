import { z } from "zod";
import { SYNC } from "@/lib/db/queue";
import { stacks } from "@/lib/rules/stack-content";
import { EVERY_TABLE, noteAdopted, requireOurTableNames } from "@/lib/takeover/adopted-tables";
import { predecessorRow } from "@/lib/takeover/predecessor-row";
import { identifier, manyOf } from "@/lib/terms/identifiers";
import { MAX_ROWS } from "@/lib/workbook/limits";
import { defineCommand, optionalReason } from "./command";
import { takeOverFrom } from "./taking-over/take-over";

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
      change.record({ type: "table.adopted", subject: table, summary: `adopted ${what}, to be overwritten`, reason });
    }
    const ofTables = tables === "all" ? {} : { surveyId: { in: adopted } };
    await tx.version.updateMany({ where: { ...ofTables, error: { not: null } }, data: { readToken: null } });
    // The daily job asks for the stacks too, but only at its end, and a purge must not wait for that.
    for (const subject of stacks) change.request({ job: "stack", subject });
    change.request(SYNC);
    return { adopted };
  },
});
