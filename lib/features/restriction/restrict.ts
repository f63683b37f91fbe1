import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import type { Survey } from "@/lib/generated/prisma/client";
import { loadRestrictions } from "./read-log";
import { reachOf, restrictionsOf, scopes, type Restricted } from "./rules";
import { appendToLog } from "./write-log";

// A person restricts a survey, a series or a country.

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
