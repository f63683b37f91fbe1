import { formatDay } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { NO_CHOICES, storedChoices, type Choices } from "@/lib/core/db/stored";
import { giveUpDraft } from "@/lib/features/publishing/drafts/cancel-draft";
import { auditPublication } from "@/lib/features/publishing/publication";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import type { Adoption, Outcome } from "./report";

/** Why an open draft is discarded, or prepared again. */
export const VERSION_TAKEN_OVER = "The predecessor has published it.";
export const RELEASES_TAKEN_OVER = "The predecessor's releases were taken over.";

export const isChange = ({ outcome }: Adoption): boolean => outcome === "adopted" || outcome === "completed";

export const adoptionOf = ({ name, idno, classification }: Publication, outcome: Outcome): Adoption => ({
  name,
  idno,
  classification,
  outcome,
});

type AdoptedColumns = Omit<Prisma.PublicationCreateManyInput, "id" | "name" | "subject" | "idno" | "classification">;

/** The predecessor kept no dates, so these are the takeover's. */
export const asAdopted = ({ by, now }: Change, destination: string): AdoptedColumns => ({
  destination,
  isAdopted: true,
  status: "PUBLISHED",
  open: false,
  choices: NO_CHOICES,
  draftedBy: by,
  recordDate: formatDay(now),
  sentAt: now,
  publishedAt: now,
});

/** Discards a version's last draft if it is open. A document that it left out must not come back with a replacement. */
export async function displace(change: Change, last: Publication | null | undefined, why: string): Promise<Choices> {
  if (last?.open) await giveUpDraft(change, last, why);
  return storedChoices.parse(last?.choices ?? NO_CHOICES);
}

export function auditAdoption(change: Change, publication: Publication): Adoption {
  const { name, idno, classification } = publication;
  const summary = `took over ${name}, which the predecessor published as ${idno}, counting it as sent as ${classification}`;
  auditPublication(change, publication, { type: "publication.adopted", summary });
  return adoptionOf(publication, "adopted");
}

/** Why a study that is already saved must stay as it is, or null if a takeover may still add to it. */
export function whyLeftAlone({ isAdopted, status, hasDrifted }: Publication): Outcome | null {
  if (status === "WITHDRAWING" || status === "WITHDRAWN") return "withdrawn";
  return isAdopted && (status === "PUBLISHED" || hasDrifted) ? null : "ours";
}

/** `what` names it in the audit trail. */
export type Addition = { what: string; data: Prisma.PublicationUncheckedUpdateInput };

/** Adds what an earlier takeover could not know. A study that the catalog lacks is looked for under today's idno. */
export async function complete(
  change: Change,
  publication: Publication,
  idno: string,
  known: Addition[],
): Promise<Adoption> {
  const isMisnamed = publication.hasDrifted && publication.idno !== idno;
  const additions = isMisnamed ? [...known, { what: `the idno ${idno}`, data: { idno } }] : known;
  if (additions.length === 0) return adoptionOf(publication, "adopted before");

  let completed = publication;
  for (const { what, data } of additions) {
    completed = await change.tx.publication.update({ where: { id: publication.id }, data });
    const summary = `completed the takeover of ${publication.name} with ${what}`;
    auditPublication(change, publication, { type: "publication.adopted", summary });
  }
  return adoptionOf(completed, "completed");
}
