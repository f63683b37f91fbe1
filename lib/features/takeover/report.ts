import type { Destination } from "@/lib/core/settings/destination";
import type { Stack } from "@/lib/core/surveys/stacks";
import type { Difference } from "./compare-classifications";

/** What became of a study that the predecessor published. Only the first two change anything. */
export type Outcome = "adopted" | "completed" | "adopted before" | "withdrawn" | "ours";
export type Adoption = { name: string; idno: string; classification: string; outcome: Outcome };

export type ListedFolder = { name: string; rows: number[]; isPublished: boolean; isVersionName: boolean };

/** An adopted study that may have gone out as Official Use. `surveys` are those in it that now count as Confidential. */
export type Exposure = { name: string; surveys: string[] };

/** Its lists are in the order of their names. */
export type TakeoverReport = {
  destination: Destination;
  idnoPattern: string;
  rows: number;
  /** How many studies were adopted or completed. */
  changes: number;
  /** Null when the file has no classification at all. */
  differences: Difference[] | null;
  exposed: Exposure[];
  versions: Adoption[];
  releases: { stack: Stack; adoptions: Adoption[]; nextNumber: number }[];
  unmatched: ListedFolder[];
  duplicates: ListedFolder[];
};
