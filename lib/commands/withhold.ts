import { z } from "zod";
import type { Change } from "@/lib/db/change";
import { refusal } from "@/lib/errors/curator-error";
import { stacks } from "@/lib/rules/stack-content";
import { identifier } from "@/lib/terms/identifiers";
import { defineCommand, requiredReason } from "./command";
import { settle } from "./settle";

const input = z.object({ surveyId: identifier, reason: requiredReason });

/** Takes a survey out of both stacks and stops it being drafted. */
export async function withholdSurvey(change: Change, { surveyId, reason }: z.infer<typeof input>): Promise<void> {
  const { tx } = change;
  const { count } = await tx.revision.updateMany({
    where: { version: { surveyId }, decided: true },
    data: { decided: false },
  });
  // What is left of the slot's decision is not something that anyone chose.
  if (count > 0)
    await tx.slot.updateMany({ where: { surveys: { some: { id: surveyId } } }, data: { override: false, seen: [] } });
  await setWithheld(change, surveyId, reason);
  await tx.publication.updateMany({
    where: { version: { surveyId }, open: true },
    data: { status: "DISCARDED", open: false },
  });
  change.record({ type: "survey.withheld", subject: surveyId, surveyId, summary: `withheld ${surveyId}`, reason });
  for (const subject of stacks) change.request({ job: "stack", subject });
}

export const withhold = defineCommand({ role: "analyst", input, apply: withholdSurvey });

/** The survey is proposed again, and enters the stacks once its slot is approved. */
export const liftWithholding = defineCommand({
  role: "analyst",
  input,
  async apply(change, { surveyId, reason }) {
    await setWithheld(change, surveyId, null);
    change.record({
      type: "survey.released",
      subject: surveyId,
      surveyId,
      summary: `stopped withholding ${surveyId}`,
      reason,
    });
  },
});

async function setWithheld(change: Change, id: string, withheldReason: string | null): Promise<void> {
  const { count } = await change.tx.survey.updateMany({
    where: { id, withheldReason: withheldReason === null ? { not: null } : null },
    data: { withheldReason },
  });
  if (count === 0) {
    throw refusal(
      "STALE",
      `${id} is ${withheldReason ? "already" : "not"} withheld, or does not exist.`,
      "Reload the page.",
    );
  }
  await settle(change, [id]);
}
