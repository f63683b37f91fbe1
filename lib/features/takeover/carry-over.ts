import type { Change } from "@/lib/core/db/change";
import { SUMMARY } from "@/lib/core/runs/queue";
import { DEPOSIT_FOLDER, type Destination } from "@/lib/core/settings/destination";
import { auditPublication } from "@/lib/features/publishing/publication";
import { adoptedForDeposit } from "@/lib/features/publishing/sending/predecessor";
import { startOver } from "@/lib/features/publishing/start-over";
import type { Publication } from "@/lib/generated/prisma/client";
import { displace, RELEASES_TAKEN_OVER, VERSION_TAKEN_OVER } from "./adoption";

/** What was done to one of them in the deposit folder did nothing to the real study. */
const AS_ADOPTED = {
  status: "PUBLISHED",
  hasDrifted: false,
  problem: null,
  withdrawnBy: null,
  withdrawnAt: null,
  withdrawReason: null,
} as const;

/** Moves the studies that were adopted for the deposit folder to the catalog, where they are. Gives how many. */
export async function carryOver(change: Change, to: Destination): Promise<number> {
  const { tx } = change;
  const destination = to.id;
  if (destination === DEPOSIT_FOLDER.id) return 0;
  const adopted = await tx.publication.findMany({ where: await adoptedForDeposit(tx), orderBy: { id: "asc" } });
  const sent = await tx.publication.findMany({
    where: { destination, sentAt: { not: null }, subject: { in: adopted.map(({ subject }) => subject) } },
    select: { subject: true },
  });
  const known = new Set(sent.map(({ subject }) => subject));

  const moved: Publication[] = [];
  for (const publication of adopted) {
    const { id, name, subject, versionId, status } = publication;
    const isKnown = known.has(subject);
    if (isKnown && (status === "WITHDRAWN" || status === "REPLACED")) continue;
    if (isKnown) await tx.publication.update({ where: { id }, data: { status: "REPLACED", problem: null } });
    else {
      const draft = versionId && (await tx.publication.findFirst({ where: { versionId, destination, open: true } }));
      if (draft) await displace(change, draft, VERSION_TAKEN_OVER);
      moved.push(await tx.publication.update({ where: { id }, data: { ...AS_ADOPTED, destination } }));
      known.add(subject);
    }
    const summary = `moved the takeover of ${name} from the deposit folder to the ${to.name}`;
    auditPublication(change, publication, { type: "publication.adopted", summary });
  }

  // A release's number and its version statement both follow from the release before it.
  const where = { destination, open: true, sentAt: null, versionId: null };
  if (moved.some(({ versionId }) => versionId === null))
    for (const draft of await tx.publication.findMany({ where })) await startOver(change, draft, RELEASES_TAKEN_OVER);
  if (moved.length > 0) change.request(SUMMARY);
  return moved.length;
}
