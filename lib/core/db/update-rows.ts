import {
  Prisma,
  type Publication,
  type Revision,
  type Slot,
  type Survey,
  type Version,
} from "@/lib/generated/prisma/client";
import type { Tx } from "./client";

type Tables = { Slot: Slot; Survey: Survey; Version: Version; Revision: Revision; Publication: Publication };
export type RowUpdate<Table extends keyof Tables> = Partial<Tables[Table]> & Pick<Tables[Table], "id">;

/** PostgreSQL refuses JSON that holds half of a surrogate pair. */
export const asJson = (rows: readonly object[]): string =>
  JSON.stringify(rows, (_, value: unknown) =>
    typeof value === "string" ? value.replace(/\p{Cs}/gu, "\uFFFD") : value,
  );

/** Gives each row its own values in one statement, where Prisma needs one for each. All must name the same columns. */
export async function updateRows<Table extends keyof Tables>(
  tx: Tx,
  table: Table,
  rows: readonly RowUpdate<Table>[],
): Promise<void> {
  const [first] = rows;
  if (!first) return;
  const name = Prisma.raw(`"${table}"`);
  const assignments = Object.keys(first).map((column) => Prisma.raw(`"${column}" = given."${column}"`));
  await tx.$executeRaw`
    UPDATE ${name} SET ${Prisma.join(assignments)}
    FROM json_populate_recordset(NULL::${name}, ${asJson(rows)}::text::json) given
    WHERE ${name}.id = given.id`;
}
