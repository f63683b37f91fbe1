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

/** What the lake shows of the time since a backup. */
export type SinceBackup = {
  isLakeACopy: boolean;
  /** The revisions in the Official Use stack, at the backup and now. */
  stackedThen: ReadonlySet<string>;
  stackedNow: ReadonlySet<string>;
  /** Each version's classification in `_ingestion_metadata`, by name. */
  mirrored: ReadonlyMap<string, string | null>;
};

/** Why a survey from a backup may have been restricted since, or null if the lake shows that it was not. */
export function restrictionAfterRestore({ versions }: SurveyState, since: SinceBackup): string | null {
  for (const version of versions) {
    const { name } = version;
    const mirrored = since.mirrored.get(name);
    if (mirrored === "Confidential" && approvalRestricts(version, mirrored)) return `${name} has become Confidential.`;

    if (since.isLakeACopy && (mirrored === "Official Use" || version.revisions.some(isOfficialUse)))
      return "The data folder is a copy or is new, so nothing shows that the survey is still Official Use.";
    const unstacked = version.revisions.filter((one) => isOfficialUse(one) && !since.stackedNow.has(one.id));
    if (unstacked.some(({ id }) => since.stackedThen.has(id))) return `${name} has left the Official Use stack.`;
    if (unstacked.length > 0 && mirrored !== "Official Use") return `Nothing shows that ${name} is still Official Use.`;
  }
  return null;
}
