import { refusal } from "@/lib/base/errors";

/** `attempt(edge)` must be accepted, and `attempt(edge + 1)` refused in these words. */
export type Limit = {
  what: string;
  edge: number;
  attempt(size: number): unknown;
  says: RegExp;
  /** The edge itself takes more than the cap, or more time than a test has. */
  onlyPast?: true;
};

export const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

/** For a limit that stops nothing else, and so is told to a person and not thrown. */
export function refuseIfTold(words: string | undefined) {
  if (words) throw refusal("TOLD", words, "");
}
