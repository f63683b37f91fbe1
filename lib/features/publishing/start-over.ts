import { groupBy } from "@/lib/base/collections";
import type { Change } from "@/lib/core/db/change";
import { loadVersions } from "@/lib/features/surveys/find-version";
import { loadVersion } from "@/lib/features/surveys/load-surveys";
import type { Publication } from "@/lib/generated/prisma/client";
import { openDrafts } from "./drafts/open-drafts";
import { startDraftsOver } from "./drafts/outdated-drafts";
import { cancelDrafts } from "./drafts/cancel-draft";
import type { Brief } from "./publication";
import { startReleaseOver } from "./releases/release-drafts";

/** Cancels any sign-off and has the publication prepared again. A release keeps the table version that it pinned. */
export async function startOver(change: Change, publication: Publication, why: string): Promise<void> {
  if (publication.versionId === null) return startReleaseOver(change, publication, why, "keep the pin");
  const of = await loadVersion(change.tx, { id: publication.versionId });
  if (of) await startDraftsOver(change, [{ ...of, draft: publication, why }]);
}

/** The same for many drafts of versions, when neither their data nor their classification has changed. */
export async function prepareAgain(change: Change, drafts: readonly Brief[], why: string): Promise<void> {
  await cancelDrafts(change, drafts, why);
  for (const { subject, sentAt } of drafts) if (!sentAt) change.request({ job: "draft", subject });

  const closed = drafts.filter(({ sentAt }) => sentAt);
  for (const [destination, group] of groupBy(closed, ({ destination }) => destination)) {
    const versionIds = group.map(({ subject }) => subject);
    await openDrafts(change, await loadVersions(change.tx, versionIds), destination);
  }
}
