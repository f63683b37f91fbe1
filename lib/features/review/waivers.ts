import type { CheckResult } from "@/lib/core/surveys/profile";
import {
  newestFirst,
  type AppliedWaiver,
  type SurveyState,
  type VersionState,
  type Waiver,
} from "@/lib/core/surveys/survey-state";
import { faultKey, resultKey } from "@/lib/features/quality/checks/results";

export const shareOfRows = ({ rowsAffected }: CheckResult, rows: number): number | null =>
  rowsAffected === null || rows === 0 ? null : rowsAffected / rows;

/** Accepting a few faulty rows in every year must not let through a file in which all are faulty. */
export const largestShareCovered = (waivedShare: number): number =>
  Math.min(1, Math.max(2 * waivedShare, waivedShare + 0.01));

/** What covers a flagged result of the version's current data file. The nearest waiver counts. */
export function waiverOf(survey: SurveyState, version: VersionState, result: CheckResult): AppliedWaiver | null {
  const { current } = version;
  if (!current || result.status !== "flagged") return null;
  const waivers = survey.waivers.filter(({ checkId }) => checkId === result.id);
  const isSame = (waiver: Waiver): boolean => waiver.result === resultKey(result);

  const own = waivers.find((waiver) => waiver.revisionId === current.id && (waiver.result === null || isSame(waiver)));
  if (own) return { ...own, reach: "own" };

  const earlier = survey.versions.filter((other) => newestFirst(version, other) <= 0).flatMap((one) => one.revisions);
  const carried = waivers.find((waiver) => isSame(waiver) && earlier.some(({ id }) => id === waiver.revisionId));
  if (carried) return { ...carried, reach: "carried" };

  const share = shareOfRows(result, current.rows) ?? 0;
  const ofSeries = waivers.find(
    (waiver) =>
      waiver.series !== null && waiver.fault === faultKey(result) && share <= largestShareCovered(waiver.share ?? 1),
  );
  return ofSeries ? { ...ofSeries, reach: "series" } : null;
}

export const waiversOf = (
  survey: SurveyState,
  version: VersionState,
  results: readonly CheckResult[],
): AppliedWaiver[] => results.flatMap((result) => waiverOf(survey, version, result) ?? []);

/** The errors of the version's current data file that no waiver covers. */
export const openErrors = (survey: SurveyState, version: VersionState): CheckResult[] =>
  (version.current?.errors ?? []).filter((error) => !waiverOf(survey, version, error));
