import { approvalRestricts } from "./approval";
import { approvedRevision, isOfficialUse, type SurveyState, type VersionState } from "./survey-state";

type Evidence = Pick<VersionState, "name" | "readmeDigest" | "parsed" | "readsConfidential">;

/** Why what a version's READMEs now say restricts its survey, or null if it does not. */
export function restrictionCause(before: VersionState | null, now: Evidence): string | null {
  const same =
    before?.readmeDigest === now.readmeDigest &&
    before.parsed === now.parsed &&
    before.readsConfidential === now.readsConfidential;
  if (same) return null;

  if (before && approvedRevision(before) && now.parsed !== "Official Use") {
    return `The READMEs of ${now.name} changed after its approval and no longer read Official Use.`;
  }
  // A README often lands some time after its folder, so a late one counts as an arrival too.
  return now.readsConfidential ? `${now.name} arrived with a README that reads Confidential.` : null;
}

type Series = Pick<SurveyState, "country" | "name">;

/** Whether a restriction that was made on one survey extends to another. */
export const reaches = ({ scope, survey }: { scope: string; survey: Series }, { country, name }: Series): boolean =>
  survey.country === country && (scope === "country" || (scope === "series" && survey.name === name));

/** What the lake shows of the time since a backup. */
export type SinceBackup = {
  isLakeACopy: boolean;
  /** The revisions in the Official Use stack, at the backup and now. */
  stackedThen: ReadonlySet<string>;
  stackedNow: ReadonlySet<string>;
  /** Each version's latest revision in `_ingestion_metadata`, by name. */
  mirrored: ReadonlyMap<string, { classification: string | null; tableVersion: number | null }>;
};

/** Why a survey from a backup may have been restricted since, or null if the lake shows that it was not. */
export function restrictionAfterRestore({ versions }: SurveyState, since: SinceBackup): string | null {
  for (const version of versions) {
    const { name } = version;
    const { classification: mirrored, tableVersion } = since.mirrored.get(name) ?? {};
    if (mirrored === "Confidential" && approvalRestricts(version, mirrored)) return `${name} has become Confidential.`;

    if (since.isLakeACopy && (mirrored === "Official Use" || version.revisions.some(isOfficialUse)))
      return "The data folder is a copy or is new, so nothing shows that the survey is still Official Use.";
    const unstacked = version.revisions.filter((one) => isOfficialUse(one) && !since.stackedNow.has(one.id));
    if (unstacked.some(({ id }) => since.stackedThen.has(id))) return `${name} has left the Official Use stack.`;
    // The approval of a later file says nothing of the one that it replaced, which may have been the trouble.
    const isShown = mirrored === "Official Use" && tableVersion === approvedRevision(version)?.tableVersion;
    if (unstacked.length > 0 && !isShown) return `Nothing shows that ${name} is still Official Use.`;
  }
  return null;
}
