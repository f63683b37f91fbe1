import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import type { Labels } from "@/lib/core/dictionary/stacked-labels";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { About, Figures } from "@/lib/core/surveys/profile";
import type { Rows } from "./rows";

/** An answer that can be read once the rows have been. */
export type Later<Answer> = () => Answer;

/** Replaces an answer that would have taken more memory than a profile may. */
export const TOO_LARGE = Symbol("too large");

export type Variable = {
  readonly definition: DictionaryColumn;
  readonly isText: boolean;
  /** As the file has them. */
  readonly valueLabels: Labels | null;
  /** How many rows have a value. Known only later. */
  readonly filled: number;
  /** Whether two rows have different values. Known only later. */
  readonly varies: boolean;
};

/** Rows that have a weight above zero, and the sum of it. */
export type Part = { rows: number; weight: number };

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
  /** The names of the variables of either kind that hold text, or labels that are stacked as text. */
  textVariables: readonly string[];

  /** Known only later. */
  isEnough: IsEnough;
  count(rows: Rows): Later<number>;
  /** A row whose weight is missing or negative weighs nothing. */
  weigh(rows: Rows): Later<number>;
  /** One part for each value of the variable. None if it has very many. */
  weighBy(variable: string): Later<Part[]>;
  /** Shows every value as the rows are read. One value may come several times, each time with other rows. */
  eachNumber(variable: string, see: (value: number, rows: number) => void): void;
  eachText(variable: string, see: (value: string) => void): void;
  /** Weighted, of the paid employees among the rows, without the lowest and highest 1% of all wages. Null if they are too few. */
  trimmedMedianWage(rows: Rows): Later<number | null | typeof TOO_LARGE>;
  figures: Later<Figures>;
  /** How many rows share their `pid` with another. */
  rowsSharingPid: Later<number | typeof TOO_LARGE>;
  households: Later<Households | typeof TOO_LARGE>;
};
