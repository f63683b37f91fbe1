import { approvedRevision, type VersionState } from "./survey-state";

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
