import { withFullStop } from "@/lib/base/format";
import {
  isApproved,
  newestFirst,
  shortName,
  type RevisionState,
  type SurveyState,
  type VersionState,
} from "@/lib/core/surveys/survey-state";

/** What was asked, of which version and data file. */
export type AnsweredReturn = { by: string; reason: string; version: VersionState; revision: RevisionState };

/**
 * The return that this version answers: its own, once its data or its READMEs have changed, or that of an older version,
 * if it came after the return. An approval since then closes the matter.
 */
export function answeredReturn(survey: SurveyState, version: VersionState): AnsweredReturn | null {
  const { current } = version;
  if (!current || version.returned || isApproved(current)) return null;
  const upToThis = survey.versions.filter((other) => newestFirst(version, other) <= 0);
  const returned = upToThis.find(({ lastReturn }) => lastReturn);
  const revision = returned?.revisions.find(({ id }) => id === returned.lastReturn?.revisionId);
  if (!returned?.lastReturn || !revision) return null;

  // All of a survey's files go into one table, so its versions give the order in which they came.
  const cameSince = (other: RevisionState): boolean => other.tableVersion >= revision.tableVersion;
  const since = upToThis.slice(0, upToThis.indexOf(returned) + 1).flatMap(({ revisions }) => revisions);
  const isNew = current.tableVersion > (returned.lastReturn.after ?? revision.tableVersion);
  if (since.filter(cameSince).some(isApproved) || (returned !== version && !isNew)) return null;
  return { by: returned.lastReturn.by, reason: returned.lastReturn.reason, version: returned, revision };
}

export const describeReturn = ({ by, reason, version }: AnsweredReturn): string =>
  `${by} returned ${shortName(version)} and asked: ${withFullStop(reason)}`;
