import { restrictSurveys } from "@/lib/commands/restrict";
import { withholdSurvey } from "@/lib/commands/withhold";
import type { Change } from "@/lib/db/change";
import type { LoadedSurvey } from "@/lib/db/load-surveys";
import type { Traces } from "@/lib/db/settings";
import { reaches, restrictionAfterRestore, type SinceBackup } from "@/lib/rules/restriction";
import { groupBy } from "@/lib/text/group-by";

/** Restricts again whatever was, or may have been, restricted after the backup. Returns those surveys. */
export async function keepRestrictions(
  change: Change,
  surveys: readonly LoadedSurvey[],
  traces: Traces,
  since: SinceBackup,
): Promise<string[]> {
  const keyOf = (surveyId: string, at: string): string => `${surveyId} ${at}`;
  const restored = await change.tx.restriction.findMany({ select: { surveyId: true, at: true } });
  const known = new Set(restored.map(({ surveyId, at }) => keyOf(surveyId, at.toISOString())));
  const later = groupBy(
    traces.restrictions.filter(({ surveyId, at }) => !known.has(keyOf(surveyId, at))),
    ({ surveyId }) => surveyId,
  );
  const wasRestricted = new Set(traces.restricted);
  const wide = surveys.flatMap((survey) =>
    (later.get(survey.id) ?? []).flatMap(({ scope }) => (scope === "survey" ? [] : { scope, survey })),
  );
  function causeOf(survey: LoadedSurvey): string | null {
    if (wasRestricted.has(survey.id) && !survey.restricted) return "It was restricted.";
    // The restore itself may have been the first to find this survey.
    const reaching = wide.find((one) => reaches(one, survey));
    return reaching ? `Its ${reaching.scope} was restricted.` : restrictionAfterRestore(survey, since);
  }

  const restrictions = surveys.flatMap((survey) => {
    const made = later.get(survey.id);
    if (made) return made.map((one) => ({ ...one, cause: `It was restricted after the backup: ${one.cause}` }));
    const cause = causeOf(survey);
    return cause ? { surveyId: survey.id, scope: "survey", cause: `Since the backup: ${cause}` } : [];
  });
  for (const [scope, group] of groupBy(restrictions, (one) => one.scope))
    await restrictSurveys(change, new Map(group.map(({ surveyId, cause }) => [surveyId, cause])), {
      scope,
      isStackUnknown: true,
    });
  return [...new Set(restrictions.map(({ surveyId }) => surveyId))];
}

export async function keepWithholdings(
  change: Change,
  surveys: readonly LoadedSurvey[],
  { withheld }: Traces,
): Promise<void> {
  const reasons = new Map(withheld.map(({ surveyId, reason }) => [surveyId, reason]));
  for (const { id, withheldReason } of surveys) {
    const reason = reasons.get(id);
    if (reason !== undefined && withheldReason === null) await withholdSurvey(change, { surveyId: id, reason });
  }
}
