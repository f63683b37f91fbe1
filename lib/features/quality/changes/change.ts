export type Change = {
  kind: "rows" | "indicator" | "added" | "dropped" | "retyped" | "label" | "missing" | "distribution";
  /** A variable's name, an indicator's title, or "Rows". */
  subject: string;
  before: string;
  after: string;
  detail: string | null;
  /** Only for ordering. Around 1 is serious, 0.1 deserves attention, and 0.01 is minor. */
  size: number;
};

/** From 0 for equal amounts to 1 for amounts that have nothing in common. */
export const gap = (a: number, b: number): number =>
  a === b ? 0 : Math.min(1, Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b)));
