import { groupBy } from "@/lib/base/collections";
import type { Change } from "@/lib/core/db/change";
import { auditPublication, withIdsOf, type Brief } from "@/lib/features/publishing/publication";
import type { Prisma } from "@/lib/generated/prisma/client";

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
 * Cancels any sign-offs and empties the drafts. One that has been sent is closed instead: it is kept as it was
 * sent, since it may need withdrawing, and the caller opens another.
 */
export async function cancelDrafts(change: Change, drafts: readonly Brief[], why: string): Promise<void> {
  for (const draft of drafts) {
    const { name, subject, signedBy, sentAt } = draft;
    if (signedBy) {
      const summary = `cancelled the sign-off of ${name} by ${signedBy}`;
      auditPublication(change, draft, { type: "publication.sign-off-lapsed", summary, reason: why });
    }
    // The catalog may still have a job queued that would put it live.
    if (sentAt) change.request({ job: "withdraw", subject });
  }

  for (const alike of groupBy(drafts, ({ signedBy, sentAt }) => `${sentAt !== null} ${signedBy ?? ""}`).values()) {
    const [{ signedBy, sentAt }] = alike;
    const lapse = signedBy ? `The sign-off by ${signedBy} is no longer valid. ${why}` : undefined;
    const next = sentAt
      ? ({ open: false, status: "FAILED", problem: why } as const)
      : ({ ...UNPREPARED, status: "DRAFT" } as const);
    await change.tx.publication.updateMany({ where: withIdsOf(alike), data: { ...UNSIGNED, lapse, ...next } });
  }
}

export async function cancelDraft(change: Change, draft: Brief, why: string): Promise<"emptied" | "closed"> {
  await cancelDrafts(change, [draft], why);
  return draft.sentAt ? "closed" : "emptied";
}

/** Gives up a draft whose study turns out to be in the catalog already. */
export async function giveUpDraft(change: Change, draft: Brief, why: string): Promise<void> {
  if ((await cancelDraft(change, draft, why)) === "closed") return;
  await change.tx.publication.update({
    where: { id: draft.id },
    data: { status: "DISCARDED", open: false, problem: why },
  });
  const summary = `discarded the draft of ${draft.name}`;
  auditPublication(change, draft, { type: "publication.discarded", summary, reason: why });
}
