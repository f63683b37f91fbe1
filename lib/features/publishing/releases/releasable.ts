import type { Tx } from "@/lib/core/db/client";
import { mayBeReleased, type Stack } from "@/lib/core/surveys/stacks";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";

/** Those of the revisions that may not go out in a release of the stack now, each with why. An unknown one may not. */
export async function barredRevisions(tx: Tx, stack: Stack, ids: readonly string[]): Promise<Map<string, string>> {
  const barred = new Map(ids.map((id) => [id, "It is not a revision that GLD Curator knows."]));
  const surveys = await loadSurveys(tx, { versions: { some: { revisions: { some: { id: { in: [...ids] } } } } } });
  for (const survey of surveys) {
    for (const revision of survey.versions.flatMap((version) => version.revisions)) {
      if (!barred.has(revision.id)) continue;
      if (mayBeReleased(stack, survey, revision)) barred.delete(revision.id);
      else barred.set(revision.id, survey.withheldReason ? "It is withheld." : "It is not confirmed as Official Use.");
    }
  }
  return barred;
}
