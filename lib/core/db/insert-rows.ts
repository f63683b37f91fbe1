import { Prisma, type AuditEvent, type Publication } from "@/lib/generated/prisma/client";
import type { Tx } from "./client";
import { asJson } from "./update-rows";

type Tables = { AuditEvent: AuditEvent; Publication: Publication };
type NewRow<Table extends keyof Tables> = { [Column in keyof Tables[Table]]?: unknown };

/** Several times faster than `createMany` for thousands. All must name the same columns. Gives their ids, in order. */
export async function insertRows<Table extends keyof Tables>(
  tx: Tx,
  table: Table,
  rows: readonly NewRow<Table>[],
): Promise<number[]> {
  const [first] = rows;
  if (!first) return [];
  const name = Prisma.raw(`"${table}"`);
  const columns = Prisma.join(Object.keys(first).map((column) => Prisma.raw(`"${column}"`)));
  const [{ ids }] = await tx.$queryRaw<[{ ids: number[] }]>`
    WITH inserted AS (
      INSERT INTO ${name} (${columns})
      SELECT ${columns} FROM json_populate_recordset(NULL::${name}, ${asJson(rows)}::text::json)
      WITH ORDINALITY ORDER BY ordinality RETURNING id)
    SELECT json_agg(id ORDER BY id) AS ids FROM inserted`;
  return ids;
}
