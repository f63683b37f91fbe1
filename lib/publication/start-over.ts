import type { Change } from "@/lib/db/change";
import { loadVersion } from "@/lib/db/load-surveys";
import type { Publication } from "@/lib/generated/prisma/client";
import { startDraftOver } from "./drafts";
import { startReleaseOver } from "./release/release-drafts";

/** Voids any sign-off and has the publication prepared again. A release keeps the table version that it pinned. */
export async function startOver(change: Change, publication: Publication, why: string): Promise<void> {
  if (publication.versionId === null) return startReleaseOver(change, publication, why, "keep the pin");
  const of = await loadVersion(change.tx, { id: publication.versionId });
  if (of) await startDraftOver(change, of, publication, why);
}
