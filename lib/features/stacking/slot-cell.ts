import type { Stack } from "@/lib/core/surveys/stacks";

/** How a slot looks on the Stacking page, in the order in which these need attention. */
export const cellStates = [
  "decision",
  "pending",
  "unapproved",
  "fallback",
  "overridden",
  "stacked",
  "excluded",
] as const;
export type CellState = (typeof cellStates)[number];

export function cellStateOf(state: string, marks: readonly string[], stack: Stack): CellState {
  if (state === "contested" || state === "override-outdated") return "decision";
  if (state === "pending") return "pending";
  const isAllConfidential = marks.includes("confidential") && !marks.includes("mixed");
  if (marks.includes("excluded") || (stack === "ouo" && isAllConfidential)) return "excluded";
  if (state === "overridden") return "overridden";
  if (state === "empty") return "unapproved";
  return marks.includes("fallback") ? "fallback" : "stacked";
}
