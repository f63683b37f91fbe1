import type { RevisionState, SurveyState } from "./survey-state";

type Identity = { label: string; table: string; country: string; year: number; survey: string; quarter: string | null };

/** A revision's id is also its `gld_revision` in the stacks, so any row can be traced to its file. */
export function revisionIdOf(versionName: string, sha256: string, earlierConversions: number): string {
  // The same bytes make a second revision only when converting them again gives another result.
  return `${versionName}@${sha256}${earlierConversions > 0 ? `.${earlierConversions + 1}` : ""}`;
}

export const versionNameOf = (revisionId: string): string => revisionId.slice(0, revisionId.lastIndexOf("@"));

/** A revision as the lake knows it. */
export const identityOf = ({ id, country, year, name, quarter }: SurveyState, label: string): Identity => ({
  label,
  table: id,
  country,
  year,
  survey: name,
  quarter,
});

export const pinOf = (survey: SurveyState, revision: RevisionState): Identity & { tableVersion: number } => ({
  ...identityOf(survey, revision.id),
  tableVersion: revision.tableVersion,
});
