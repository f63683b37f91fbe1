import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier, requiredReason, rowId } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import type { Survey } from "@/lib/generated/prisma/client";
import { loadRestrictions, readLog } from "./read-log";
import { covers, describeReach, reachOf, restrictionsOf, scopes, withEnds, type Restricted } from "./rules";
import { appendToLog, endInLog } from "./write-log";

export async function requireSurvey({ tx }: Change, id: string): Promise<Survey & Restricted> {
  const survey = await tx.survey.findUnique({ where: { id } });
  if (survey) return { ...survey, ...restrictionsOf(survey, await loadRestrictions(tx, [survey])) };
  throw refusal("UNKNOWN_SURVEY", `There is no survey ${id}.`, "Reload the page.");
}

/** Names no hashes, so it cannot be refused as stale: restricting never waits. */
export const restrict = defineCommand({
  role: "analyst",
  input: z.object({ surveyId: identifier, scope: z.enum(scopes), reason: requiredReason }),
  async apply(change, { surveyId, scope, reason }) {
    const reach = reachOf(await requireSurvey(change, surveyId), scope);
    return { restricted: await appendToLog(change, [{ kind: "restriction", ...reach, cause: reason }]) };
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
      change.audit({ type: "restriction.ended", subject: survey.id, surveyId: survey.id, summary, reason });
  },
});
