import { z } from "zod";

// What is known of a revision's data: aggregates only, stored as JSON and shown on pages. docs/checks.md defines each.

const count = z.int().nonnegative();
const share = z.number().min(0).max(1);

export const percentileSchema = z.object({ percent: z.number(), value: z.number() });

const variableProfileSchema = z.object({
  /** As the file spells it. */
  name: z.string(),
  label: z.string().nullable(),
  /** Stata's word: byte, int, long, float, double or string. */
  type: z.string(),
  /** From 0 to 1. Empty strings are missing. */
  missingShare: share,
  /** Each of these figures is null unless it is based on enough people. */
  min: z.number().nullable(),
  max: z.number().nullable(),
  mean: z.number().nullable(),
  /** Of an amount, unweighted, rounded and in order. */
  percentiles: z.array(percentileSchema).nullable(),
  /** Unweighted, in the order of the values, without the missing and the pooled ones. */
  frequencies: z.array(z.object({ value: z.string(), label: z.string().nullable(), count })).nullable(),
  /** How many rows have a value that `frequencies` leaves out, to hide a rare one. */
  pooled: count,
});

/** Weighted. Null when the file does not allow it to be computed, or its group is too small. */
const indicatorsSchema = z.object({
  participation: share.nullable(),
  unemployment: share.nullable(),
  employment: share.nullable(),
  agriculture: share.nullable(),
  industry: share.nullable(),
  services: share.nullable(),
  otherSector: share.nullable(),
  paidEmployees: share.nullable(),
  unpaidWorkers: share.nullable(),
  employers: share.nullable(),
  selfEmployed: share.nullable(),
  otherStatus: share.nullable(),
  /** In local currency. */
  medianHourlyWage: z.number().nullable(),
});

const checkResultSchema = z.object({
  id: z.string(),
  status: z.enum(["passed", "flagged", "not-checked"]),
  /** One sentence: what was found, or why nothing was checked. */
  observed: z.string(),
  /** Null when the check is not about single rows. */
  rowsAffected: count.nullable(),
});

const coverageSchema = z.object({
  /** Dictionary names of the variables that have at least one value. */
  variables: z.array(z.string()),
  icls: z.string().nullable(),
  isco: z.string().nullable(),
  isic: z.string().nullable(),
  /** Digits that carry information, from 1 to 4. */
  iscoDepth: count.nullable(),
  isicDepth: count.nullable(),
  /** Whether some ISIC codes are section letters. */
  isicSections: z.boolean(),
});

export const profileSchema = z.object({
  rows: count,
  variables: z.array(variableProfileSchema),
  indicators: indicatorsSchema,
  checks: z.array(checkResultSchema),
  coverage: coverageSchema,
});

export type Profile = z.infer<typeof profileSchema>;
export type VariableProfile = z.infer<typeof variableProfileSchema>;
export type Percentile = z.infer<typeof percentileSchema>;
export type Indicators = z.infer<typeof indicatorsSchema>;
export type CheckResult = z.infer<typeof checkResultSchema>;
export type Coverage = z.infer<typeof coverageSchema>;

/** In the order in which they are shown. */
export const indicatorTitles: Record<keyof Indicators, string> = {
  participation: "Labour force participation rate",
  unemployment: "Unemployment rate",
  employment: "Employment rate",
  agriculture: "Share in agriculture",
  industry: "Share in industry",
  services: "Share in services",
  otherSector: "Share in other sectors",
  paidEmployees: "Share of paid employees",
  unpaidWorkers: "Share of unpaid workers",
  employers: "Share of employers",
  selfEmployed: "Share of self-employed",
  otherStatus: "Share with another status",
  medianHourlyWage: "Median hourly wage",
};

// What a check may know of a file.

/** What the library's folders say of the file. */
export type About = {
  fileName: string;
  country: string;
  year: number;
  master: number;
  adaptation: number;
  panel: boolean;
};
