import type { Change } from "@/lib/db/change";
import { loadVersion } from "@/lib/db/load-surveys";
import type { Publication } from "@/lib/generated/prisma/client";
import type { Bundle } from "./bundle";
import { startOver } from "./drafts";
import { planPublication } from "./plan";

export type Prepared = { bundle: Bundle } | { problem: string; filesToken: string };

/**
 * Stores what preparing `basis` gave. A sign-off stands only if the digest is the one that was signed.
 * Returns whether the draft is as it was.
 */
export async function recordDraft(change: Change, basis: Publication, prepared: Prepared): Promise<boolean> {
  const { tx } = change;
  const { versionId, destination, revisionId, classification, recordDate } = basis;
  const same = { versionId, destination, revisionId, classification, recordDate, open: true };
  const publication = await tx.publication.findFirst({ where: { ...same, id: basis.id } });
  const of = await loadVersion(tx, { id: versionId });
  // It was started over meanwhile, and that asked for another run.
  if (!publication || !of) return false;

  // The metadata, a setting or a choice of files may have changed while the files were being read.
  if ("bundle" in prepared && prepared.bundle.planDigest !== (await planPublication(tx, publication)).digest) {
    await startOver(change, of, publication, "Its record or its files changed.");
    return false;
  }

  if ("bundle" in prepared && prepared.bundle.digest === publication.digest) {
    const { filesToken, leftOut, planDigest } = prepared.bundle;
    await tx.publication.update({ where: { id: publication.id }, data: { filesToken, leftOut, planDigest } });
    return true;
  }

  if (publication.signedBy) {
    await startOver(
      change,
      of,
      publication,
      "bundle" in prepared ? "Its record or its files changed." : prepared.problem,
    );
    return false;
  }

  const { id } = publication;
  if ("problem" in prepared) {
    await tx.publication.update({
      where: { id },
      data: { ...prepared, digest: null, record: null, planDigest: null, files: [], leftOut: [] },
    });
    return false;
  }

  await tx.publication.update({ where: { id }, data: { ...prepared.bundle, problem: null } });
  change.record({
    type: "publication.drafted",
    subject: of.version.name,
    surveyId: of.survey.id,
    summary: `prepared the ${classification} draft of ${of.version.name}`,
    details: { publication: id, digest: prepared.bundle.digest },
  });
  return false;
}
