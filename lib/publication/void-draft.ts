import type { Change } from "@/lib/db/change";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import { auditPublication } from "./publication";

export const UNPREPARED = {
  digest: null,
  record: null,
  dictionary: null,
  planDigest: null,
  files: [],
  leftOut: [],
  supersedes: [],
  filesToken: null,
  problem: null,
} satisfies Prisma.PublicationUpdateInput;

const UNSIGNED = { signedBy: null, signedAt: null, withMonthlyRun: false, isTaken: false, overwriteBy: null };

/**
 * Voids any sign-off and empties the draft. One that has been sent is closed instead: it stays on record as it was
 * sent, since it may need withdrawing, and the caller opens another.
 */
export async function voidDraft(change: Change, publication: Publication, why: string): Promise<"emptied" | "closed"> {
  const { id, name, signedBy, sentAt } = publication;
  const lapse = signedBy ? `The sign-off by ${signedBy} lapsed. ${why}` : publication.lapse;
  if (signedBy) {
    const summary = `voided the sign-off of ${name} by ${signedBy}`;
    auditPublication(change, publication, { type: "publication.sign-off-lapsed", summary, reason: why });
  }
  const next = sentAt
    ? ({ open: false, status: "FAILED", problem: why } as const)
    : ({ ...UNPREPARED, status: "DRAFT" } as const);
  await change.tx.publication.update({ where: { id }, data: { ...UNSIGNED, lapse, ...next } });
  // The catalog may still have a job queued that would put it live.
  if (sentAt) change.request({ job: "withdraw", subject: publication.subject });
  return sentAt ? "closed" : "emptied";
}

/** Gives up a draft whose study turns out to be in the catalog already. */
export async function giveUpDraft(change: Change, draft: Publication, why: string): Promise<void> {
  if ((await voidDraft(change, draft, why)) === "closed") return;
  await change.tx.publication.update({
    where: { id: draft.id },
    data: { status: "DISCARDED", open: false, problem: why },
  });
  const summary = `discarded the draft of ${draft.name}`;
  auditPublication(change, draft, { type: "publication.discarded", summary, reason: why });
}
