import type { Destination } from "@/lib/catalog/destination";
import type { LiveStudy } from "@/lib/catalog/catalog";
import type { AuditType } from "@/lib/db/audit";
import type { Change } from "@/lib/db/change";
import { CuratorError, refusal } from "@/lib/errors/curator-error";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import type { Bundle } from "./bundle";
import { MAY_BE_IN_CATALOG } from "./exposure";

/** Writes an event about a publication. The sentence is made from its version's name. */
export async function auditPublication(
  change: Change,
  { id, versionId, digest, destination }: Publication,
  event: { type: AuditType; summary(name: string): string; reason?: string },
): Promise<void> {
  const { name, surveyId } = await change.tx.version.findUniqueOrThrow({
    where: { id: versionId },
    select: { name: true, surveyId: true },
  });
  change.record({
    ...event,
    subject: name,
    surveyId,
    summary: event.summary(name),
    details: { publication: id, digest, destination },
  });
}

export const sameStudy = ({ idno, destination }: Publication): Prisma.PublicationWhereInput => ({ idno, destination });

const earlierSendings = (publication: Publication): Prisma.PublicationWhereInput => ({
  ...sameStudy(publication),
  ...MAY_BE_IN_CATALOG,
  id: { not: publication.id },
});

/** Records the attempt before anything is sent, provided that the sign-off still stands. */
export async function recordSending({ tx, now }: Change, { id, digest, idno }: Publication): Promise<void> {
  const { count } = await tx.publication.updateMany({
    where: { id, digest, status: "PUBLISHING", signedBy: { not: null } },
    data: { sentAt: now },
  });
  if (count > 0) return;
  throw refusal(
    "SIGN_OFF_LAPSED",
    `The sign-off of ${idno} lapsed, so it did not go live.`,
    "Review the new draft and sign it off.",
  );
}

/** The last check. From here on, an earlier publication of the study can no longer be vouched for. */
export async function recordGoingLive(change: Change, publication: Publication): Promise<void> {
  await recordSending(change, publication);
  await change.tx.publication.updateMany({
    where: { AND: [earlierSendings(publication), { status: "PUBLISHED" }] },
    data: { status: "FAILED", problem: "A later publication began to overwrite this study." },
  });
}

export function assertAsIntended(live: LiveStudy | null, bundle: Bundle): asserts live is LiveStudy {
  const listOf = (files: LiveStudy["files"]): string =>
    files
      .map((file) => `${file.fileName} ${file.sha256}`)
      .sort()
      .join("\n");
  if (
    live?.record === bundle.record &&
    live.accessPolicy === bundle.accessPolicy &&
    listOf(live.files) === listOf(bundle.files)
  )
    return;
  throw new CuratorError("NOT_CONFIRMED", {
    message: `The catalog was read back and does not show ${bundle.idno} as it was signed.`,
    nextStep: "Choose Retry to send it again, or withdraw it.",
    transient: true,
  });
}

export async function recordConfirmed(
  change: Change,
  publication: Publication,
  live: LiveStudy,
  at: Destination,
): Promise<void> {
  const { tx, now } = change;
  // It is live even if its sign-off lapsed in the last instant; only a withdrawal outranks that fact.
  await tx.publication.updateMany({
    where: { id: publication.id, status: { in: ["PUBLISHING", "FAILED"] } },
    data: { status: "PUBLISHED", open: false, publishedAt: now, location: live.location, problem: null },
  });
  await tx.publication.updateMany({
    where: { AND: [earlierSendings(publication), { status: "FAILED" }] },
    data: { status: "REPLACED", problem: null },
  });
  await auditPublication(change, publication, {
    type: "publication.confirmed",
    summary: (name) => `read ${name} back from the ${at.name} and found it as signed`,
  });
  change.request({ job: "summary", subject: "lake" });
}

/** For a study that was confirmed, and that someone has since taken out of the catalog by other means. */
export async function recordLost(change: Change, publication: Publication): Promise<void> {
  const problem =
    "The study is no longer in the catalog. Prepare a new draft to send it again, or withdraw it to close it.";
  const { count } = await change.tx.publication.updateMany({
    where: { id: publication.id, status: "PUBLISHED" },
    data: { status: "FAILED", problem },
  });
  if (count === 0) return;
  await auditPublication(change, publication, {
    type: "publication.lost",
    summary: (name) => `found that ${name} is no longer in the catalog`,
  });
  change.request({ job: "summary", subject: "lake" });
}

export async function recordWithdrawn(change: Change, publication: Publication): Promise<void> {
  await change.tx.publication.updateMany({
    where: { ...sameStudy(publication), status: "WITHDRAWING" },
    data: { status: "WITHDRAWN", withdrawnAt: change.now, location: null, problem: null },
  });
  await auditPublication(change, publication, {
    type: "publication.withdrawn",
    summary: (name) => `removed ${name} from the catalog and found it gone`,
  });
  change.request({ job: "summary", subject: "lake" });
}

/** A withdrawal that failed stays due. A sending that failed waits for a person to retry it. */
export async function recordFailure(change: Change, versionId: string, problem: string): Promise<void> {
  const { tx } = change;
  await tx.publication.updateMany({ where: { versionId, status: "WITHDRAWING" }, data: { problem } });
  for (const publication of await tx.publication.findMany({ where: { versionId, status: "PUBLISHING" } })) {
    await tx.publication.update({ where: { id: publication.id }, data: { status: "FAILED", problem } });
    await auditPublication(change, publication, {
      type: "publication.failed",
      summary: (name) => `could not send ${name}`,
      reason: problem,
    });
  }
}
