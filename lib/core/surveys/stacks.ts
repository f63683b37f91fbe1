import { isApproved, isOfficialUse, type RevisionState, type SurveyHead } from "./survey-state";

export const stacks = ["all", "ouo"] as const;
export type Stack = (typeof stacks)[number];

export const stackTitles: Record<Stack, string> = { all: "All stack", ouo: "Official Use stack" };

/** Whether a revision's rows may exist under a stack at all, at its head or in its history. */
export const isAllowedIn = (stack: Stack, survey: SurveyHead, revision: RevisionState): boolean =>
  stack === "all" ? isApproved(revision) : isOfficialUse(revision) && survey.withheldReason === null;

/** Whether the stack should hold the revision now. */
export const belongsIn = (stack: Stack, survey: SurveyHead, revision: RevisionState): boolean =>
  revision.decided && mayBeReleased(stack, survey, revision);

/** Whether a revision may go out in a release of the stack, though its slot may have changed since the draft. */
export const mayBeReleased = (stack: Stack, survey: SurveyHead, revision: RevisionState): boolean =>
  survey.withheldReason === null && isAllowedIn(stack, survey, revision);
