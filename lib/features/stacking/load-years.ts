import { groupBy } from "@/lib/base/collections";
import type { Tx } from "@/lib/core/db/client";
import { withVersions, type LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import type { Prisma, Slot } from "@/lib/generated/prisma/client";
import { assessSlot, type SlotAssessment } from "./slot-state";

export type LoadedSlot = Slot & { assessment: SlotAssessment };

type Year = { country: string; year: number };
const yearOf = ({ country, year }: Year): string => `${country} ${year}`;

/**
 * The slots and surveys of every country and year in which a survey matches. The stacking rule looks across a
 * year's quarters, so nothing smaller can be judged alone.
 */
export async function loadYears(
  tx: Tx,
  where: Prisma.SurveyWhereInput = {},
): Promise<{ surveys: LoadedSurvey[]; slots: LoadedSlot[] }> {
  const matches = await tx.survey.findMany({ where, select: { country: true, year: true } });
  if (matches.length === 0) return { surveys: [], slots: [] };

  // Asking for each pair by itself would have every row tested against every pair.
  const around = {
    where: {
      country: { in: [...new Set(matches.map(({ country }) => country))] },
      year: { in: [...new Set(matches.map(({ year }) => year))] },
    },
    orderBy: { id: "asc" as const },
  };
  const years = new Set(matches.map(yearOf));
  const isWanted = (row: Year): boolean => years.has(yearOf(row));
  const surveys = await withVersions(tx, (await tx.survey.findMany(around)).filter(isWanted));
  const slots = (await tx.slot.findMany(around)).filter(isWanted);
  const byYear = groupBy(surveys, yearOf);
  return {
    surveys,
    slots: slots.map((slot) => ({ ...slot, assessment: assessSlot(slot, byYear.get(yearOf(slot)) ?? []) })),
  };
}
