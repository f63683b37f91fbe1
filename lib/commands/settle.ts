import { isDeepStrictEqual } from "node:util";
import type { Change } from "@/lib/db/change";
import { loadYears, type LoadedSlot, type LoadedSurvey } from "@/lib/db/load-surveys";
import { updateRows, type RowUpdate } from "@/lib/db/update-rows";
import { reviewOpenPublications } from "@/lib/publication/drafts";
import { reviewReleases } from "@/lib/publication/release/release-drafts";
import { needsPerson } from "@/lib/rules/slot-state";
import { groupKeyOf, standingOf, versionsToReview } from "@/lib/rules/standing";
import { currentClassification } from "@/lib/rules/survey-state";
import { batchesOf } from "@/lib/text/batches-of";

const SURVEYS_IN_MEMORY = 1_000;

/**
 * Ends every change to surveys: voids the sign-offs that it outdates, and stores what the rules now conclude,
 * which is what lets lists and the inbox page through 2,000 versions without loading them.
 */
export async function settle(change: Change, surveyIds: Iterable<string> | "all"): Promise<void> {
  const all = async (): Promise<string[]> =>
    (await change.tx.survey.findMany({ select: { id: true } })).map(({ id }) => id);
  const ids = surveyIds === "all" ? await all() : [...new Set(surveyIds)];
  for (const batch of batchesOf(ids.sort(), SURVEYS_IN_MEMORY)) await settleYears(change, batch);
}

async function settleYears(change: Change, surveyIds: string[]): Promise<void> {
  const { tx, now } = change;
  const { surveys, slots } = await loadYears(tx, { id: { in: surveyIds } });
  if (surveys.length === 0) return;

  await reviewOpenPublications(change, surveys);
  await reviewReleases(change, surveys);
  await updateRows(
    tx,
    "Version",
    surveys.flatMap((survey) => versionUpdates(survey, now)),
  );
  await updateRows(
    tx,
    "Slot",
    slots.flatMap((slot) => slotUpdates(slot, now)),
  );
}

function versionUpdates(survey: LoadedSurvey, now: Date): RowUpdate<"Version">[] {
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

function slotUpdates(slot: LoadedSlot, now: Date): RowUpdate<"Slot">[] {
  const { state, note, contested, marks } = slot.assessment;
  const inInboxSince = needsPerson(state) ? (slot.inInboxSince ?? now) : null;
  return ifChanged(slot, { state, stateNote: note, contested, marks, inInboxSince });
}

function ifChanged<Row extends { id: string }, Data extends Partial<Row>>(
  row: Row,
  data: Data,
): (Data & { id: string })[] {
  const changed = Object.entries(data).some(([key, value]) => !isDeepStrictEqual(row[key as keyof Row], value));
  return changed ? [{ ...data, id: row.id }] : [];
}
