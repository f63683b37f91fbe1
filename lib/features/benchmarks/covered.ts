import type { Profile } from "@/lib/core/surveys/profile";

export type Ages = { from: number; hasOld: boolean };

/** In a whole population, the youngest hundredth is no older than this. */
const INFANT = 2;

/** The ages that a file covers. Many labour surveys hold only adults, or only people aged 5 or 10 and over. */
export function agesOf({ variables, indicators }: Pick<Profile, "variables" | "indicators">): Ages {
  const age = variables.find(({ name }) => name.toLowerCase() === "age");
  const youngest = age?.percentiles?.find(({ percent }) => percent === 1)?.value ?? age?.min ?? 0;
  const from = Math.max(youngest > INFANT ? youngest : 0, indicators.aged0to14 === 0 ? 15 : 0);
  return { from, hasOld: indicators.aged65plus !== 0 };
}

export const areAllAges = ({ from, hasOld }: Ages): boolean => from === 0 && hasOld;

/** The benchmarks of work are of ages 15 and over. Starting at 16 makes little difference. */
export const areAllAdults = ({ from, hasOld }: Ages): boolean => from <= 16 && hasOld;

export const describeAges = ({ from, hasOld }: Ages): string =>
  hasOld ? `people aged ${from} and over` : `people aged ${from} to 64`;

/** Their share of the population, taking each year of childhood and youth as equally large. Null if it is unknown. */
export function shareOfAges({ from, hasOld }: Ages, children: number | null, old: number | null): number | null {
  if ((from > 0 && children === null) || (!hasOld && old === null) || from > 25) return null;
  return 1 - ((children ?? 0) * from) / 15 - (hasOld ? 0 : (old ?? 0));
}
