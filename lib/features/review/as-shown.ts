import { z } from "zod";
import { digestOf } from "@/lib/base/digest";
import { identifier } from "@/lib/core/command";
import { classificationOf, type SurveyState, type VersionState } from "@/lib/core/surveys/survey-state";
import { resultKey } from "@/lib/features/quality/checks/results";
import { answeredReturn } from "./returns";
import { openErrors } from "./waivers";

/** A version as a person was shown it: the hashes of its data and READMEs, and a digest of the decisions around it. */
export const shownVersion = z.object({
  id: identifier,
  sha256: z.string(),
  readmeDigest: z.string(),
  decision: z.string(),
});
export type ShownVersion = z.infer<typeof shownVersion>;

export function asShown({ survey, version }: { survey: SurveyState; version: VersionState }): ShownVersion {
  const { id, current, readmeDigest, returned, parsed } = version;
  const confidential = survey.versions.filter(
    (other) => other.readsConfidential || classificationOf(other) === "Confidential",
  );
  const decisions = [
    current?.id,
    current?.approval,
    current?.losses,
    current?.errors && openErrors(survey, version).map(resultKey),
    answeredReturn(survey, version)?.reason,
    parsed,
    returned,
    // Restricting it a second time changes nothing else, and must not be undone by someone who has not seen that.
    survey.restrictions.at(-1)?.id,
    confidential.map((other) => other.id),
  ];
  return { id, sha256: current?.sha256 ?? "", readmeDigest, decision: digestOf(decisions).slice(0, 16) };
}
