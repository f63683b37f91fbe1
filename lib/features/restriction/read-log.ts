import type { Tx } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import type { Prisma } from "@/lib/generated/prisma/client";
import { covers, newEntry, withEnds, type LogEntry, type Restriction } from "./rules";

export async function readLog(tx: Tx, where: Prisma.RestrictionWhereInput = {}): Promise<LogEntry[]> {
  const rows = await tx.restriction.findMany({ where, orderBy: { id: "asc" } });
  return rows.map((row) => ({ ...newEntry.parse(row), id: row.id }));
}

const inCountries = (places: readonly { country: string }[]) => ({
  country: { in: [...new Set(places.map(({ country }) => country))] },
});

/** Of these countries, oldest first. */
export const loadRestrictions = async (tx: Tx, places: readonly { country: string }[]): Promise<Restriction[]> =>
  withEnds(await readLog(tx, inCountries(places)));

/** An approval or an arrival keeps this, to have its place among the restrictions. */
export async function lastEntry(tx: Tx): Promise<number> {
  return (await tx.restriction.aggregate({ _max: { id: true } }))._max.id ?? 0;
}

/** The surveys that these cover and that a stack could hold, each with the first entry that covers it. */
export async function surveysToPurge(
  tx: Tx,
  entries: readonly LogEntry[],
): Promise<(LogEntry & { surveyId: string })[]> {
  if (entries.length === 0) return [];
  const surveys = await tx.survey.findMany({
    where: { ...inCountries(entries), versions: { some: { revisions: { some: { approvedAt: { not: null } } } } } },
    orderBy: { id: "asc" },
  });
  return surveys.flatMap((survey) => {
    const entry = entries.find((one) => covers(one, survey));
    return entry ? { ...entry, surveyId: survey.id } : [];
  });
}

/** The restrictions and withholdings that no verified purge has yet followed. */
export async function awaitingPurge(tx: Tx): Promise<LogEntry[]> {
  return readLog(tx, { id: { gt: await readSetting(tx, "purged-through") }, kind: { not: "end" } });
}
