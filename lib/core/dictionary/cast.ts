import type { StackType } from "./dictionary-column";

/** Raise this with any change to what a cast gives, so that the stacks are rebuilt. */
export const CAST_RULES = 1;

/** A value that the stack's type cannot hold exactly. It is stacked as NULL, and counted. */
export const LOST = Symbol("lost");

type Value = number | string | null;

/** The only casts there are. `isFloat` says that a number was stored in single precision. */
export function cast(value: Value, to: StackType, isFloat = false): Value | typeof LOST {
  if (value === null || value === "") return null;
  if (to === "string") return typeof value === "string" ? value : numberToText(value, isFloat);
  if (typeof value === "string" && value.trim() === "") return null;

  const number = typeof value === "string" ? textToNumber(value.trim()) : value;
  if (number === LOST || to === "double") return number;
  // `| 0` changes fractions and anything beyond 32 bits, and turns -0 into 0.
  return (number | 0) === number ? number | 0 : LOST;
}

const withoutExponent = (value: number): string =>
  value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 21 });

/** Whole numbers in all their digits; fractions in the fewest digits that read back as the stored value. */
function numberToText(value: number, isFloat: boolean): string {
  if (Number.isSafeInteger(value)) return String(value);
  if (Number.isInteger(value)) return BigInt(value).toString();
  const shortest = isFloat ? shortestFloat(value) : value;
  const text = String(shortest);
  return text.includes("e") ? withoutExponent(shortest) : text;
}

/** The float nearest to 0.1 is 0.10000000149011612 as a double, but the analyst typed and sees 0.1. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

/** A decimal number, provided that the nearest double gives back every digit of it. */
function textToNumber(text: string): number | typeof LOST {
  const written = canonical(text);
  const number = Number(text);
  if (written === null || !Number.isFinite(number)) return LOST;
  return written === canonical(numberToText(number, false)) ? number : LOST;
}

/** One spelling for each magnitude: `012.50` and `1.25e1` are both `125e-1`. Null for any other text. */
function canonical(text: string): string | null {
  const match = DECIMAL.exec(text);
  if (!match) return null;
  const [, whole = "", fraction = "", exponent = "0"] = match;
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end === 0 ? "0" : `${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}
