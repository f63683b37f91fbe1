import { z } from "zod";
import type { Change } from "@/lib/db/change";
import { loadSurveys, type LoadedSurvey } from "@/lib/db/load-surveys";
import { readLog } from "@/lib/db/restrictions";
import { refusal } from "@/lib/errors/curator-error";
import { covers, describeReach, reachOf, scopes, withEnds } from "@/lib/rules/restriction";
import { identifier } from "@/lib/terms/identifiers";
import { defineCommand, requiredReason, rowId } from "./command";
import { appendToLog, endInLog } from "./restriction-log";
import { settle } from "./settle";

export async function requireSurvey({ tx }: Change, id: string): Promise<LoadedSurvey> {
  const [survey] = await loadSurveys(tx, { id });
  if (survey) return survey;
  throw refusal("UNKNOWN_SURVEY", `There is no survey ${id}.`, "Reload the page.");
}

/** Names no hashes, so it cannot be refused as stale: restricting never waits. */
export const restrict = defineCommand({
  role: "analyst",
  input: z.object({ surveyId: identifier, scope: z.enum(scopes), reason: requiredReason }),
  async apply(change, { surveyId, scope, reason }) {
    const reach = reachOf(await requireSurvey(change, surveyId), scope);
    const restricted = await appendToLog(change, [{ kind: "restriction", ...reach, cause: reason }]);
    await settle(change, restricted);
    return { restricted };
  },
});

/** Versions that arrive afterwards need no reason. It reopens nothing that is there already. */
export const endRestriction = defineCommand({
  role: "analyst",
  input: z.object({ id: rowId, reason: requiredReason }),
  async apply(change, { id, reason }) {
    const [restriction] = withEnds(await readLog(change.tx, { OR: [{ id }, { kind: "end", follows: id }] }));
    if (restriction?.kind !== "restriction" || restriction.endedIn !== null)
      throw refusal("STALE", "That restriction has already ended, or does not exist.", "Reload the page.");

    await endInLog(change, [restriction], reason);
    const surveys = await change.tx.survey.findMany({ where: { country: restriction.country } });
    const summary = `ended the restriction of ${describeReach(restriction)}`;
    for (const survey of surveys.filter((one) => covers(restriction, one)))
      change.record({ type: "restriction.ended", subject: survey.id, surveyId: survey.id, summary, reason });
  },
});
