export type Category = { value: string; label: string | null; count: number | null };

export type Statistics = {
  valid: number;
  missing: number;
  min: number | null;
  max: number | null;
  mean: number | null;
};

export type DescribedVariable = {
  name: string;
  /** The catalog refuses a variable without one. */
  label: string;
  type: "numeric" | "character";
  categories: Category[];
  statistics: Statistics | null;
};

/** What a study's page says of its data. A Confidential one has no counts and no statistics. */
export type DataDictionary = { name: string; rows: number; variables: DescribedVariable[] };
