import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier } from "@/lib/core/command";
import type { Job } from "@/lib/features/job";
import { askForComparison, type RevisionPair } from "@/lib/features/quality/stored-comparisons";
import { loadYears } from "@/lib/features/stacking/load-years";
import { defaultCounterpart } from "./compare-versions";

/** A page asks for what it is to show. That changes no decision, so anyone may, and it leaves no audit entry. */
export const requestComparison = defineCommand({
  role: "viewer",
  input: z.object({ beforeId: identifier, afterId: identifier }),
  async apply(change, pair) {
    const ids = [...new Set(Object.values(pair))];
    if ((await change.tx.revision.count({ where: { id: { in: ids } } })) < ids.length)
      throw refusal("UNKNOWN_REVISION", "One of the two data files is not known.", "Reload the page.");
    await askForComparison(change, pair);
  },
});

/** A first load must not read the library twice. The rest are compared when someone opens them. */
const AHEAD = { comparisons: 20, rows: 2_000_000 };

/** Has the files that came since then compared before their reviewer asks, the smallest first. */
export async function compareArrivals(job: Job, since: Date): Promise<void> {
  const arrivals = await job.db.revision.findMany({
    // The first version of a table has nothing before it.
    where: { ingestedAt: { gte: since }, tableVersion: { gt: 0 }, currentOf: { inInboxSince: { not: null } } },
    select: { id: true, rows: true, version: { select: { surveyId: true } } },
    orderBy: [{ rows: "asc" }, { id: "asc" }],
    take: AHEAD.comparisons,
  });
  const { surveys, slots } = await loadYears(job.db, { id: { in: arrivals.map(({ version }) => version.surveyId) } });

  const pairs: RevisionPair[] = [];
  let rows = 0;
  for (const arrival of arrivals) {
    const survey = surveys.find(({ id }) => id === arrival.version.surveyId);
    const version = survey?.versions.find(({ current }) => current?.id === arrival.id);
    const slot = slots.find(({ id }) => id === survey?.slotId);
    const other = survey && version && slot && (await defaultCounterpart(job.db, { survey, version, slot }));
    if (!other?.isOneSurvey) continue;
    rows += arrival.rows + other.revision.rows;
    if (rows <= AHEAD.rows) pairs.push({ beforeId: other.revision.id, afterId: arrival.id });
  }
  if (pairs.length === 0) return;
  await job.change(async (change) => {
    for (const pair of pairs) await askForComparison(change, pair);
  });
}
