import type { Change } from "@/lib/db/change";
import type { LoadedSurvey } from "@/lib/db/load-surveys";
import { groupBy } from "@/lib/text/group-by";
import { EXPOSED } from "./exposure";
import { byVersionId, openDrafts } from "./open-drafts";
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
  for (const [destination, studies] of groupBy(exposed, ({ destination }) => destination)) {
    const replaced = studies.flatMap(({ subject }) => versions.get(subject) ?? []);
    await openDrafts(change, replaced, destination);
  }
  await replaceExposedReleases(change, ids);
}
