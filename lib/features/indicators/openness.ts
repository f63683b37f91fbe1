import type { Tx } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import { agreementsOf, phaseOn } from "@/lib/features/restriction/agreements/rules";
import { loadAgreements } from "@/lib/features/restriction/agreements/stored";
import { Prisma } from "@/lib/generated/prisma/client";

/** Of the approved revision `r` of the survey `s`. */
export type Standing = { surveyId: string; country: string; survey: string; isOfficialUse: boolean };

export const STANDING_SQL = Prisma.sql`s.id AS "surveyId", s.country, s.name AS survey,
  r.classification = 'Official Use' AND NOT r."isClosed" AS "isOfficialUse"`;

type Openness = { isOnHold: boolean; isOpen(standing: Standing): boolean };

/** A figure counts as Confidential unless its revision is known to be open now. */
export async function loadOpenness(db: Tx, now: Date): Promise<Openness> {
  const [agreements, hold] = await Promise.all([loadAgreements(db), readSetting(db, "hold")]);
  // An agreement can have ended since the last change or job, which is when its surveys are restricted.
  const ended = agreements.filter((agreement) => phaseOn(now, agreement) !== "within");
  return {
    isOnHold: hold !== null,
    isOpen: ({ isOfficialUse, surveyId, country, survey }) =>
      isOfficialUse && hold === null && agreementsOf({ id: surveyId, country, name: survey }, ended).length === 0,
  };
}
