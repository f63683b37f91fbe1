import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { requireSurvey } from "./restrict";
import { isInForce, reachOf } from "./rules";
import { appendToLog } from "./write-log";

// A person withholds a survey. That is stronger than restricting it: the survey leaves the All stack too.

/** Undoes the stacking decisions for a survey that the log now shows as withheld. */
export async function undoStacking(change: Change, surveyId: string): Promise<void> {
  const { tx } = change;
  const { count } = await tx.revision.updateMany({
    where: { version: { surveyId }, decided: true },
    data: { decided: false },
  });
  // A pick between surveys has to be made again. An override stays, and remembers what it chose.
  if (count > 0)
    await tx.slot.updateMany({ where: { surveys: { some: { id: surveyId } }, override: false }, data: { seen: [] } });
  change.request({ job: "stack", subject: "all" });
}

/** Takes a survey out of both stacks, purges it from the Official Use stack's history, and prevents new drafts. */
export const withhold = defineCommand({
  role: "analyst",
  input: z.object({ surveyId: identifier, reason: requiredReason }),
  async apply(change, { surveyId, reason }) {
    const survey = await requireSurvey(change, surveyId);
    const earlier = survey.withholdings.find(isInForce);
    if (earlier) throw refusal("STALE", `${earlier.by} has already withheld ${surveyId}.`, "Nothing was changed.");
    await appendToLog(change, [{ kind: "withholding", ...reachOf(survey, "survey"), cause: reason }]);
    await undoStacking(change, surveyId);
  },
});
