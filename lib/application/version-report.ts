import type { Tx } from "@/lib/core/db/client";
import { currentClassification } from "@/lib/core/surveys/survey-state";
import type { Report } from "@/lib/features/report/report";
import { compareVersion } from "@/lib/features/review/compare-versions";
import { dataObjections, openFindings } from "@/lib/features/review/rules";
import type { VersionReview } from "./version-review";

/** What `check` would report of the version's data file, from what is stored. Null until that has a profile. */
export async function reportOf(db: Tx, review: VersionReview): Promise<Report | null> {
  const { survey, version, profile, checks, remarks } = review;
  if (!version.current || !profile) return null;
  return {
    name: version.name,
    madeAt: new Date(),
    classification: currentClassification(version) ?? (version.readsConfidential ? "Confidential" : null),
    profile,
    benchmarks: review.benchmarks,
    checks,
    problems: dataObjections(survey, openFindings(survey, version, version.current)).map(({ message }) => message),
    remarks: remarks.map(({ message }) => message),
    comparison: await compareVersion(db, review),
  };
}
