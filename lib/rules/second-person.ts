/** `approvedBy` is null for a release. */
type Work = { name: string; approvedBy: string | null; draftedBy: string };

/** Null when the signer is neither who approved the version nor who drafted the release. */
export function whyNotSecondPerson(signer: string, { name, approvedBy, draftedBy }: Work): string | null {
  if ((approvedBy ?? draftedBy).toLowerCase() !== signer.toLowerCase()) return null;
  return `You ${approvedBy ? "approved" : "drafted"} ${name}, so you cannot also sign it off.`;
}
