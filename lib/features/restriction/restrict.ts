import { z } from "zod";
import { settle } from "@/lib/application/refresh";
import { refusal } from "@/lib/base/errors";
import { defineCommand, requiredReason, rowId } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { identifier } from "@/lib/core/identifiers";
import { loadSurveys, type LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import { readLog } from "./read-log";
import { covers, describeReach, reachOf, scopes, withEnds } from "./rules";
import { appendToLog, endInLog } from "./write-log";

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
