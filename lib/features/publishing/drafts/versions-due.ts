import type { Tx } from "@/lib/core/db/client";

/**
 * The ids of approved versions whose data the catalog has not been offered: never drafted, or replaced in place since.
 * A superseded version, a draft that someone discarded and a withdrawn study are drafted only on request.
 */
export async function versionsDue(tx: Tx, destination: string): Promise<string[]> {
  // As one row, which Prisma reads many times faster than a thousand.
  const [due] = await tx.$queryRaw<{ ids: string[] | null }[]>`
    WITH newest AS (
      SELECT DISTINCT ON ("surveyId") id FROM "Version" ORDER BY "surveyId" DESC, master DESC, adaptation DESC
    ), last_sent AS (
      SELECT DISTINCT ON (subject) subject, status FROM "Publication"
      WHERE destination = ${destination} AND "sentAt" IS NOT NULL ORDER BY subject, id DESC
    )
    SELECT json_agg(v.id ORDER BY v.id) AS ids
    FROM "Version" v JOIN "Revision" r ON r.id = v."currentId"
    WHERE r."approvedAt" IS NOT NULL AND v."missingSince" IS NULL
      AND (r.decided OR v.id IN (SELECT id FROM newest))
      AND v."surveyId" NOT IN (SELECT id FROM "Survey" WHERE "withheldReason" IS NOT NULL)
      AND v.id NOT IN (SELECT subject FROM last_sent WHERE status IN ('WITHDRAWING', 'WITHDRAWN'))
      AND NOT EXISTS (
        SELECT FROM "Publication" p WHERE p."versionId" = v.id AND p.destination = ${destination}
          AND (p.open OR coalesce(p."revisionId", r.id) = r.id))`;
  return due?.ids ?? [];
}
