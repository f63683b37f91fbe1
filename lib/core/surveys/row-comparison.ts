import { z } from "zod";

// What reading the rows of two files found. It is stored, so it holds only counts, and values that enough people have.

const count = z.int().nonnegative();

/** A null value is a missing one. */
const code = z.object({ value: z.string().nullable(), label: z.string().nullable() });

const labelChange = z.object({ value: z.string(), was: z.string().nullable(), now: z.string().nullable() });

const variableComparison = z.object({
  /** As the later file spells it. */
  name: z.string(),
  /** "moved": the file has the same values as before, but in other rows. */
  values: z.enum(["same", "changed", "moved", "unknown"]),
  /** Rows with another value. It is only a lower bound when people are not matched. */
  changed: count,
  /** Of those, how many lost their value, got one, or differ only in digits that a float cannot hold. */
  emptied: count,
  filled: count,
  rounded: count,
  /** The cells of the from-to table that may be shown, largest first. */
  moves: z.array(z.object({ from: code, to: code, count })),
  /** How many value labels differ, and those of them that may be shown. Null when a file's labels are not known. */
  labels: z.object({ count, shown: z.array(labelChange) }).nullable(),
});

const matched = z.object({
  /** `pid`, and in a panel the variables that tell its visits apart. */
  by: z.array(z.string()),
  came: count,
  left: count,
  stayed: count,
});

const unmatched = z.object({
  obstacle: z.enum(["no-pid", "not-unique", "none-in-common", "too-many", "other-survey"]),
  /** Values have moved between rows, in more variables than one. */
  isShuffled: z.boolean(),
});

export const rowComparisonSchema = z.object({
  people: z.union([matched, unmatched]),
  /** Those that both files have. */
  variables: z.array(variableComparison),
});

export type RowComparison = z.infer<typeof rowComparisonSchema>;
export type VariableComparison = z.infer<typeof variableComparison>;
export type Code = z.infer<typeof code>;
export type Matched = z.infer<typeof matched>;
export type Obstacle = z.infer<typeof unmatched>["obstacle"];

/** Raise this with any change to what a comparison finds or hides, so that the stored ones are made again. */
export const COMPARISON_RULES = 1;
