import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { requireSurvey } from "./restrict";
import { isInForce, reachOf } from "./rules";
import { appendToLog, endInLog } from "./write-log";

const input = z.object({ surveyId: identifier, reason: requiredReason });

/** Undoes the stacking decisions for a survey that the log now shows as withheld. */
export async function setAside(change: Change, surveyId: string): Promise<void> {
  const { tx } = change;
  const { count } = await tx.revision.updateMany({
    where: { version: { surveyId }, decided: true },
    data: { decided: false },
  });
  // A pick between surveys has to be made again. An override stands, and remembers what it chose.
  if (count > 0)
    await tx.slot.updateMany({ where: { surveys: { some: { id: surveyId } }, override: false }, data: { seen: [] } });
  change.request({ job: "stack", subject: "all" });
}

/** Takes a survey out of both stacks, purges it from the Official Use stack's history, and stops it being drafted. */
export const withhold = defineCommand({
  role: "analyst",
  input,
  async apply(change, { surveyId, reason }) {
    const survey = await requireSurvey(change, surveyId);
    const earlier = survey.withholdings.find(isInForce);
    if (earlier) throw refusal("STALE", `${earlier.by} has already withheld ${surveyId}.`, "Nothing was changed.");
    await appendToLog(change, [{ kind: "withholding", ...reachOf(survey, "survey"), cause: reason }]);
    await setAside(change, surveyId);
  },
});

/** The survey is proposed again, and enters the stacks once its slot is approved. */
export const liftWithholding = defineCommand({
  role: "analyst",
  input,
  async apply(change, { surveyId, reason }) {
    const inForce = (await requireSurvey(change, surveyId)).withholdings.filter(isInForce);
    if (inForce.length === 0) throw refusal("STALE", `${surveyId} is not withheld.`, "Nothing was changed.");
    await endInLog(change, inForce, reason);
    const summary = `stopped withholding ${surveyId}`;
    change.audit({ type: "survey.released", subject: surveyId, surveyId, summary, reason });
  },
});
