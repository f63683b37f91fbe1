// Figures as the comparison shows them.

export type Format = (value: number, extraDigits: number) => string;

const MAX_EXTRA_DIGITS = 8;

export const percent: Format = (share, extra) => `${(100 * share).toFixed(1 + extra)}%`;

const amountFormats = new Map<number, Intl.NumberFormat>();

/** Four significant digits, but never fewer than the whole part has. */
export const amount: Format = (value, extra) => {
  const digits = Math.min(21, Math.max(4, Math.floor(Math.log10(Math.abs(value))) + 1) + extra);
  const format = amountFormats.get(digits) ?? new Intl.NumberFormat("en-US", { maximumSignificantDigits: digits });
  amountFormats.set(digits, format);
  return format.format(value);
};

/** Two values in the fewest digits that tell them apart. Null when that takes more than `extraDigits`. */
export function apart(
  before: number,
  after: number,
  format: Format,
  extraDigits = MAX_EXTRA_DIGITS,
): { before: string; after: string; extra: number } | null {
  for (let extra = 0; before !== after && extra <= extraDigits; extra++) {
    const texts = { before: format(before, extra), after: format(after, extra), extra };
    if (texts.before !== texts.after) return texts;
  }
  return null;
}

export const signed = (difference: number, text: string): string => `${difference < 0 ? "−" : "+"}${text}`;

/** "+2.5 percentage points". */
export const points = (before: number, after: number, extra: number): string =>
  signed(after - before, `${(100 * Math.abs(after - before)).toFixed(1 + extra)} percentage points`);

/** "−12.0%". Null where there is nothing to be relative to. */
export function relative(before: number, after: number): string | null {
  const change = Math.abs((after - before) / before);
  if (!Number.isFinite(change)) return null;
  return change < 0.0005
    ? `${after < before ? "Down" : "Up"} by less than 0.1%`
    : signed(after - before, percent(change, 0));
}
