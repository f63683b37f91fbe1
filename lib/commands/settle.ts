import { isDeepStrictEqual } from "node:util";
import type { Change } from "@/lib/db/change";
import { loadYears, type LoadedSlot, type LoadedSurvey } from "@/lib/db/load-surveys";
import type { Prisma } from "@/lib/generated/prisma/client";
import { reviewOpenPublications } from "@/lib/publication/drafts";
import { reviewReleases } from "@/lib/publication/release/release-drafts";
import { needsPerson } from "@/lib/rules/slot-state";
import { groupKeyOf, standingOf, versionsToReview } from "@/lib/rules/standing";
import { currentClassification } from "@/lib/rules/survey-state";
import { groupBy } from "@/lib/text/group-by";

/**
 * Ends every change to surveys: voids the sign-offs that it outdates, and stores what the rules now conclude,
 * which is what lets lists and the inbox page through 2,000 versions without loading them.
 */
export async function settle(change: Change, surveyIds: Iterable<string> | "all"): Promise<void> {
  const { tx, now } = change;
  const { surveys, slots } = await loadYears(tx, surveyIds === "all" ? {} : { id: { in: [...new Set(surveyIds)] } });
  if (surveys.length === 0) return;

  await reviewOpenPublications(change, surveys);
  await reviewReleases(change, surveys);
  for (const { ids, data } of batched(surveys.flatMap((survey) => versionUpdates(survey, now)))) {
    await tx.version.updateMany({ where: { id: { in: ids } }, data });
  }
  for (const { ids, data } of batched(slots.flatMap((slot) => slotUpdates(slot, now)))) {
    await tx.slot.updateMany({ where: { id: { in: ids } }, data });
  }
}

type Update<Data> = { id: string; data: Data };

function versionUpdates(survey: LoadedSurvey, now: Date): Update<Prisma.VersionUpdateManyMutationInput>[] {
  const toReview = versionsToReview(survey);
  return survey.versions.flatMap((version) => {
    const { standing, note } = standingOf(survey, version);
    const inInboxSince = toReview.has(version) ? (version.row.inInboxSince ?? now) : null;
    return ifChanged(version.row, {
      standing,
      standingNote: note,
      classification: currentClassification(version),
      groupKey: groupKeyOf(survey, version),
      inInboxSince,
    });
  });
}

function slotUpdates(slot: LoadedSlot, now: Date): Update<Prisma.SlotUpdateManyMutationInput>[] {
  const { state, note, contested, marks } = slot.assessment;
  const inInboxSince = needsPerson(state) ? (slot.inInboxSince ?? now) : null;
  return ifChanged(slot, { state, stateNote: note, contested, marks, inInboxSince });
}

function ifChanged<Row extends { id: string }, Data extends Partial<Row>>(row: Row, data: Data): Update<Data>[] {
  const changed = Object.entries(data).some(([key, value]) => !isDeepStrictEqual(row[key as keyof Row], value));
  return changed ? [{ id: row.id, data }] : [];
}

const batched = <Data>(updates: Update<Data>[]): { ids: string[]; data: Data }[] =>
  [...groupBy(updates, (update) => JSON.stringify(update.data)).values()].map((group) => ({
    ids: group.map((update) => update.id),
    data: group[0].data,
  }));
