import type { Classification } from "@/lib/core/surveys/classification";
import {
  countsAs,
  isApproved,
  type ApprovedRevision,
  type SurveyState,
  type VersionState,
} from "@/lib/core/surveys/survey-state";
import { lacksReason } from "@/lib/features/review/rules";

export type DraftBasis =
  | { allowed: true; revision: ApprovedRevision; classification: Classification }
  | { allowed: false; problem: string; nextStep: string };

/** What a version's catalog record may be made from. Files come from the library, so only its current revision will do. */
export function draftBasis(survey: SurveyState, version: VersionState): DraftBasis {
  const { current, name } = version;
  if (survey.withheldReason !== null) {
    return {
      allowed: false,
      problem: `${name} is withheld, so it is never drafted.`,
      nextStep: "Stop withholding it first.",
    };
  }
  if (!isApproved(current)) {
    const problem = version.revisions.some(isApproved)
      ? `The data file of ${name} was replaced, and the new one has not been approved.`
      : `${name} has not been approved.`;
    return { allowed: false, problem, nextStep: "Approve the version first." };
  }
  if (lacksReason(current)) {
    const problem = `${name} has no rows, or has variables outside the dictionary, and was approved without a reason.`;
    return { allowed: false, problem, nextStep: "Approve it again, with a reason." };
  }
  return { allowed: true, revision: current, classification: countsAs(current) };
}
