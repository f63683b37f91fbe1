import type { Tx } from "@/lib/core/db/client";
import { Prisma } from "@/lib/generated/prisma/client";

/** Changes whenever a row of these tables is added, changed or removed: a row carries the id of its last transaction. */
export async function stampOf(tx: Tx, tables: readonly Prisma.ModelName[]): Promise<string> {
  const stamps = tables.map((table) =>
    Prisma.raw(`(SELECT count(*) || ':' || coalesce(sum(hashtext(xmin::text)), 0) FROM "${table}")`),
  );
  const [{ stamp }] = await tx.$queryRaw<[{ stamp: string }]>`SELECT concat_ws(' ', ${Prisma.join(stamps)}) AS stamp`;
  return stamp;
}
