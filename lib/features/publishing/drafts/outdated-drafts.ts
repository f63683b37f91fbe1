import { groupBy } from "@/lib/base/collections";
import type { Change } from "@/lib/core/db/change";
import { updateRows } from "@/lib/core/db/update-rows";
import { BRIEF, type Brief } from "@/lib/features/publishing/publication";
import { byVersionId, type OfVersion } from "@/lib/features/surveys/find-version";
import type { LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import { draftBasis, type DraftBasis } from "./draft-basis";
import { openDrafts } from "./open-drafts";
import { cancelDrafts } from "./cancel-draft";

type Outdated = OfVersion & { draft: Brief; why: string };

/** Cancels any sign-offs, and has each version's draft prepared again from what is now approved. */
export async function startDraftsOver(change: Change, outdated: readonly Outdated[]): Promise<void> {
  for (const [why, group] of groupBy(outdated, ({ why }) => why)) {
    const drafts = group.map(({ draft }) => draft);
    await cancelDrafts(change, drafts, why);
  }

  const closed = outdated.filter(({ draft }) => draft.sentAt);
  for (const [destination, group] of groupBy(closed, ({ draft }) => draft.destination))
    await openDrafts(change, group, destination);

  const emptied = outdated.filter(({ draft }) => !draft.sentAt);
  const rows = emptied.map(({ survey, version, draft: { id, revisionId, classification } }) => {
    const basis = draftBasis(survey, version);
    if (!basis.allowed) return { id, revisionId, classification, problem: `${basis.problem} ${basis.nextStep}` };
    change.request({ job: "draft", subject: version.id });
    return { id, revisionId: basis.revision.id, classification: basis.classification, problem: null };
  });
  await updateRows(change.tx, "Publication", rows);
}

function whyOutdated(draft: Brief, basis: DraftBasis): string | null {
  if (!basis.allowed) return basis.problem;
  if (basis.revision.id !== draft.revisionId) return "A new data file was approved.";
  return basis.classification === draft.classification ? null : `The version now counts as ${basis.classification}.`;
}

/** Keeps the surveys' open publications in step with what is now known of their versions. */
export async function reviewOpenPublications(
  change: Change,
  surveys: readonly LoadedSurvey[],
  justRestricted: readonly LoadedSurvey[],
): Promise<void> {
  const open = await change.tx.publication.findMany({
    where: { open: true, version: { surveyId: { in: surveys.map((survey) => survey.id) } } },
    select: BRIEF,
  });
  const versions = byVersionId(surveys);

  const outdated: Outdated[] = [];
  for (const draft of open) {
    const of = versions.get(draft.subject);
    if (!of) continue;
    const isRestricted = justRestricted.includes(of.survey) && of.survey.withheldReason === null;
    const why = isRestricted ? "The survey was restricted." : whyOutdated(draft, draftBasis(of.survey, of.version));
    if (why) outdated.push({ ...of, draft, why });
    // A file may only have been touched, so the new digest decides whether the sign-off is still valid.
    else if (draft.filesToken !== of.version.row.filesToken) change.request({ job: "draft", subject: draft.subject });
  }
  await startDraftsOver(change, outdated);

  const withheld = surveys.filter(({ withheldReason }) => withheldReason !== null).map(({ id }) => id);
  if (withheld.length === 0) return;
  await change.tx.publication.updateMany({
    where: { version: { surveyId: { in: withheld } }, open: true },
    data: { status: "DISCARDED", open: false },
  });
}
