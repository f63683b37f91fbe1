import { NOBODY_NAMED } from "@/lib/core/roles";

/** `approvedBy` is null for a release. */
type Work = { name: string; approvedBy: string | null; draftedBy: string };

/** Null when the signer is known to be neither who approved the version nor who drafted the release. */
export function whyNotSecondPerson(
  signer: string,
  { name, approvedBy, draftedBy }: Work,
): { message: string; nextStep: string } | null {
  if (approvedBy === null && draftedBy === NOBODY_NAMED) {
    return {
      message: `Nobody is named as the drafter of ${name}, so nobody can sign it as the second person.`,
      nextStep: 'Have someone discard it and draft it again, or run "preview" with --as.',
    };
  }
  if ((approvedBy ?? draftedBy).toLowerCase() !== signer.toLowerCase()) return null;
  return {
    message: `You ${approvedBy ? "approved" : "drafted"} ${name}, so you cannot also sign it off.`,
    nextStep: "Ask another approver.",
  };
}
