import type { Change } from "@/lib/db/change";
import { SUMMARY } from "@/lib/db/queue";
import type { Prisma } from "@/lib/generated/prisma/client";
import { auditPublication } from "./publication";

/** Studies that the regular check looks at: those confirmed, and those that it has found to differ since. */
export const WATCHED = { OR: [{ status: "PUBLISHED" }, { hasDrifted: true }] } satisfies Prisma.PublicationWhereInput;

/** A study counts as published only for as long as the catalog shows it as it was signed. */
export async function recordCheck(change: Change, id: number, differences: string[]): Promise<void> {
  const publication = await change.tx.publication.findFirst({ where: { id, ...WATCHED } });
  const hasDrifted = differences.length > 0;
  if (!publication) return;

  const found = differences.join(" ");
  const problem = hasDrifted ? `${found} Prepare a new draft to send it again, or withdraw it to close it.` : null;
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
