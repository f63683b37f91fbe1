import type { Tx } from "@/lib/db/client";

/**
 * The ids of approved versions whose data the catalog has not been offered: never drafted, or replaced in place since.
 * A superseded version, a draft that someone discarded and a withdrawn study are drafted only on request.
 */
export async function versionsDue(tx: Tx, destination: string): Promise<string[]> {
  const due = await tx.$queryRaw<{ id: string }[]>`
    SELECT v.id FROM "Version" v
    JOIN "Revision" r ON r.id = v."currentId"
    JOIN "Survey" s ON s.id = v."surveyId"
    WHERE r."approvedAt" IS NOT NULL AND s."withheldReason" IS NULL AND v."missingSince" IS NULL
      AND (r.decided OR NOT EXISTS (
        SELECT FROM "Version" newer
        WHERE newer."surveyId" = s.id AND (newer.master, newer.adaptation) > (v.master, v.adaptation)))
      AND NOT EXISTS (
        SELECT FROM "Publication" p WHERE p."versionId" = v.id AND p.destination = ${destination}
          AND (p.open OR coalesce(p."revisionId", r.id) = r.id))
      AND coalesce((
        SELECT p.status::text FROM "Publication" p
        WHERE p."versionId" = v.id AND p.destination = ${destination} AND p."sentAt" IS NOT NULL
        ORDER BY p.id DESC LIMIT 1), '') NOT IN ('WITHDRAWING', 'WITHDRAWN')
    ORDER BY v.id`;
  return due.map(({ id }) => id);
}
