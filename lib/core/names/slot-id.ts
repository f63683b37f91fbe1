/** An annual survey has no quarter. */
export type SlotKeys = { country: string; year: number; quarter: string | null };

/** An annual survey's quarter in a table. Delta reads an empty partition value as NULL, and people filter on this. */
export const ANNUAL = "NA";

/** `THA-2021-Q2`, or `KEN-2016`. */
export const slotIdOf = ({ country, year, quarter }: SlotKeys): string =>
  quarter ? `${country}-${year}-${quarter}` : `${country}-${year}`;

export const slotKeysOf = (slotId: string): SlotKeys => ({
  country: slotId.slice(0, 3),
  year: Number(slotId.slice(4, 8)),
  quarter: slotId.slice(9) || null,
});
