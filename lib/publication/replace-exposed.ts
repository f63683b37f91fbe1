import type { Change } from "@/lib/db/change";
import type { LoadedSurvey } from "@/lib/db/load-surveys";
import { byVersionId, openDraft } from "./drafts";
import { EXPOSED } from "./exposure";
import { replaceExposedReleases } from "./release/release-drafts";

/** Drafts what can take the place of the studies that these surveys' restrictions have exposed. */
export async function replaceExposed(change: Change, surveys: readonly LoadedSurvey[]): Promise<void> {
  if (surveys.length === 0) return;
  const ids = surveys.map(({ id }) => id);
  const exposed = await change.tx.publication.findMany({
    where: { version: { surveyId: { in: ids } }, ...EXPOSED, NOT: { status: "WITHDRAWING" } },
    select: { subject: true, destination: true },
  });
  const versions = byVersionId(surveys);
  for (const { subject, destination } of exposed) {
    const of = versions.get(subject);
    if (of) await openDraft(change, of, destination);
  }
  await replaceExposedReleases(change, ids);
}
