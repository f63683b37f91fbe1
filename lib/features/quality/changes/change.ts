/** One cell of a from-to table. */
export type Move = { from: string; to: string; count: number };

export type Change = {
  kind:
    "rows" | "people" | "indicator" | "added" | "dropped" | "retyped" | "label" | "missing" | "distribution" | "values";
  /** Null for a change that is not one variable's. */
  variable: string | null;
  /** A variable's name, an indicator's title, "Rows" or "People". */
  subject: string;
  /** Both are empty where no value or figure may be shown. */
  before: string;
  after: string;
  /** Such as "115 people (2.0%) have another value. 112 people went from 3 (Inactive) to 1 (Employed)." */
  detail: string | null;
  /** The from-to table of a code, largest first. Its last line may stand for all the small cells. */
  moves?: Move[];
  /** Only for ordering. Around 1 is grave, 0.1 is worth a look, and 0.01 is housekeeping. */
  size: number;
};

export type Changes = {
  /** Largest first. */
  changes: Change[];
  /** The variables that are known to have the same value for every person in both files, and the same labels. */
  unchanged: string[];
  /** Those of `unchanged` that have another storage type. */
  retyped: string[];
  /** The variables in which no change was found, though there may be one. */
  undecided: string[];
  /** Says how the files were compared, and what that cannot show. */
  method: string;
};

export const changeTitles: Record<Change["kind"], string> = {
  rows: "Row count",
  people: "Came and left",
  indicator: "Headline figure",
  added: "+ Added",
  dropped: "− Dropped",
  retyped: "Type",
  label: "Label",
  missing: "Missing share",
  distribution: "Distribution",
  values: "Values",
};

/** From 0 for equal amounts to 1 for amounts that have nothing in common. */
export const gap = (a: number, b: number): number =>
  a === b ? 0 : Math.min(1, Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b)));
