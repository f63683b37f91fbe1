import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { About } from "@/lib/core/surveys/profile";
import type { Rows } from "./rows";

/** An answer that can be read once the rows have been. */
export type Later<Answer> = () => Answer;

/** Replaces an answer that would have taken more memory than a profile may. */
export const TOO_LARGE = Symbol("too large");

export type Variable = {
  readonly definition: DictionaryColumn;
  readonly isText: boolean;
  /** How many rows have a value. Known only later. */
  readonly filled: number;
  /** Whether two rows have different values. Known only later. */
  readonly varies: boolean;
};

export type HouseholdCount = { households: number; rows: number };

export type Households = {
  /** Those in which some member has a value of one of the variables. */
  having(variables: readonly string[]): HouseholdCount;
  /** Those in which two members have different values of one of the variables. */
  varyingIn(variables: readonly string[]): HouseholdCount;
  withWrongSize(): HouseholdCount;
  withoutOneHead(): HouseholdCount;
};

export type Survey = {
  about: About;
  thisYear: number;
  dictionary: readonly DictionaryColumn[];
  /** The file's GLD variables, by their dictionary names. */
  variables: ReadonlyMap<string, Variable>;
  /** The names of its other variables. */
  unknownVariables: readonly string[];

  /** Known only later. */
  isEnough: IsEnough;
  count(rows: Rows): Later<number>;
  /** A row whose weight is missing or negative weighs nothing. */
  weigh(rows: Rows): Later<number>;
  /** Weighted, of the paid employees among the rows, without the lowest and highest 1% of all wages. Null if they are too few. */
  trimmedMedianWage(rows: Rows): Later<number | null | typeof TOO_LARGE>;
  /** How many rows share their `pid` with another. */
  rowsSharingPid: Later<number | typeof TOO_LARGE>;
  households: Later<Households | typeof TOO_LARGE>;
};
