import type { Change } from "@/lib/core/db/change";
import { auditPublication, isOfVersion, type VersionPublication } from "@/lib/features/publishing/publication";
import { startOver } from "@/lib/features/publishing/start-over";
import type { Bundle } from "./bundle";
import { planPublication } from "./plan-draft";
import { UNPREPARED } from "./cancel-draft";

export type Prepared = { bundle: Bundle } | { problem: string; filesToken: string };

/**
 * Stores what preparing `basis` gave. A sign-off stays valid only if the digest is the one that was signed.
 * Returns whether the draft is as it was.
 */
export async function saveDraft(change: Change, basis: VersionPublication, prepared: Prepared): Promise<boolean> {
  const { tx } = change;
  const { versionId, destination, revisionId, classification, recordDate } = basis;
  const same = { versionId, destination, revisionId, classification, recordDate, open: true };
  const publication = await tx.publication.findFirst({ where: { ...same, id: basis.id } });
  // It was started over meanwhile, and that asked for another run.
  if (!publication || !isOfVersion(publication)) return false;

  // The metadata, a setting or a choice of files may have changed while the files were being read.
  if ("bundle" in prepared && prepared.bundle.planDigest !== (await planPublication(tx, publication)).digest) {
    await startOver(change, publication, "Its record or its files changed.");
    return false;
  }

  if ("bundle" in prepared && prepared.bundle.digest === publication.digest) {
    const { filesToken, leftOut, planDigest } = prepared.bundle;
    await tx.publication.update({ where: { id: publication.id }, data: { filesToken, leftOut, planDigest } });
    return true;
  }

  if (publication.signedBy) {
    await startOver(change, publication, "bundle" in prepared ? "Its record or its files changed." : prepared.problem);
    return false;
  }

  const { id } = publication;
  if ("problem" in prepared) {
    await tx.publication.update({
      where: { id },
      data: { ...UNPREPARED, ...prepared },
    });
    return false;
  }

  const stored = await tx.publication.update({ where: { id }, data: { ...prepared.bundle, problem: null } });
  const summary = `prepared the ${classification} draft of ${stored.name}`;
  auditPublication(change, stored, { type: "publication.drafted", summary });
  return false;
}
