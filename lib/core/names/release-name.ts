import type { Stack } from "@/lib/core/surveys/stacks";

export type ReleaseKey = { stack: Stack; number: number };

export const releaseName = ({ stack, number }: ReleaseKey): string =>
  `GLD_HARMONIZED_${stack.toUpperCase()}_V${number}`;

export const isReleaseName = (name: string): boolean => /^GLD_HARMONIZED_(ALL|OUO)_V\d+$/.test(name);

/** From its name, its idno, or shorthand such as `ouo-v3`. */
export function parseReleaseName(text: string): ReleaseKey | null {
  const [, stack, number] = /(?<![a-z])(all|ouo)[_ /:-]*v?(\d{1,6})(?!\d)/.exec(text.toLowerCase()) ?? [];
  return stack === "all" || stack === "ouo" ? { stack, number: Number(number) } : null;
}
