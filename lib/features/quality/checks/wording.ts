import { capitalized, listedBriefly } from "@/lib/base/format";

export const MAX_NAMED = 5;

/** A list that keeps a sentence short, however many items there are. */
export const named = (items: readonly string[]): string => listedBriefly(items, MAX_NAMED);

/** A share in percent, as precisely as it is shown. */
export const asMeasure = (share: number): number => Number((100 * share).toFixed(1));

/** Only none is 0%, and only all is 100%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share < 1 && share > 0.999) return "over 99.9%";
  return `${asMeasure(share)}%`;
}

export const sentence = (words: string): string => `${capitalized(words)}.`;
