import type { Tx } from "@/lib/core/db/client";
import { newEntry, type LogEntry, type Restriction } from "@/lib/core/surveys/restriction-entry";
import type { Prisma } from "@/lib/generated/prisma/client";
import { withEnds } from "./rules";

// Reads the log. Entries are never changed: an end is an entry of its own.

export async function readLog(tx: Tx, where: Prisma.RestrictionWhereInput = {}): Promise<LogEntry[]> {
  const rows = await tx.restriction.findMany({ where, orderBy: { id: "asc" } });
  return rows.map((row) => ({ ...newEntry.parse(row), id: row.id }));
}

export const inCountries = (places: readonly { country: string }[]): { country: { in: string[] } } => ({
  country: { in: [...new Set(places.map(({ country }) => country))] },
});

/** Of these countries, oldest first. */
export const loadRestrictions = async (tx: Tx, places: readonly { country: string }[]): Promise<Restriction[]> =>
  withEnds(await readLog(tx, inCountries(places)));

/** An approval or an arrival keeps this, to have its place among the restrictions. */
export async function lastEntry(tx: Tx): Promise<number> {
  return (await tx.restriction.aggregate({ _max: { id: true } }))._max.id ?? 0;
}
