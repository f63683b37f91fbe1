import type { Change } from "@/lib/core/db/change";
import { SUMMARY } from "@/lib/core/runs/queue";
import { auditPublication } from "@/lib/features/publishing/publication";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";

/** Studies that the regular check looks at: those confirmed, and those that it has found to differ since. */
export const WATCHED = { OR: [{ status: "PUBLISHED" }, { hasDrifted: true }] } satisfies Prisma.PublicationWhereInput;

/** An adopted study takes the idno under which it is live, so that a replacement goes to the same study. */
export async function saveWhereFound(
  change: Change,
  publication: Publication,
  { idno, location }: { idno: string; location: string },
): Promise<void> {
  const { id, name, subject } = publication;
  const { count } = await change.tx.publication.updateMany({ where: { id, ...WATCHED }, data: { idno, location } });
  if (count === 0 || idno === publication.idno) return;
  const summary = `found that the predecessor published ${name} as ${idno}, not as ${publication.idno}`;
  auditPublication(change, publication, { type: "publication.adopted", summary });
  if (await change.tx.publication.count({ where: { subject, open: true } })) change.request({ job: "draft", subject });
}

/** A study counts as published only for as long as the catalog shows it as it was signed. */
export async function saveCheck(change: Change, id: number, differences: string[]): Promise<void> {
  const publication = await change.tx.publication.findFirst({ where: { id, ...WATCHED } });
  const hasDrifted = differences.length > 0;
  if (!publication) return;

  const found = differences.join(" ");
  const problem = hasDrifted ? `${found} Prepare a new draft to send it again, or withdraw it.` : null;
  await change.tx.publication.update({
    where: { id },
    data: { status: hasDrifted ? "FAILED" : "PUBLISHED", hasDrifted, problem },
  });
  if (hasDrifted === publication.hasDrifted) return;
  const { name } = publication;
  auditPublication(
    change,
    publication,
    hasDrifted
      ? {
          type: "publication.drifted",
          summary: `found that the catalog no longer shows ${name} as sent`,
          reason: found,
        }
      : { type: "publication.confirmed", summary: `found that the catalog shows ${name} as sent again` },
  );
  change.request(SUMMARY);
}
