import { z } from "zod";
import type { Change } from "@/lib/db/change";
import { loadSurveys } from "@/lib/db/load-surveys";
import { refusal } from "@/lib/errors/curator-error";
import { byVersionId, openDraft, startDraftOver } from "@/lib/publication/drafts";
import { EXPOSED } from "@/lib/publication/exposure";
import { replaceExposedReleases } from "@/lib/publication/release/release-drafts";
import { identifier } from "@/lib/terms/identifiers";
import { defineCommand, requiredReason } from "./command";
import { settle } from "./settle";

/**
 * Makes every approved version of these surveys count as Confidential, voids their sign-offs, and asks for the
 * purge of the Official Use stack. `causes` maps a survey to why. The caller settles the surveys afterwards.
 * After a restore the stack is unknown: it may hold rows that this database never approved.
 */
export async function restrictSurveys(
  change: Change,
  causes: ReadonlyMap<string, string>,
  { scope = "survey", isStackUnknown = false } = {},
): Promise<void> {
  if (causes.size === 0) return;
  const { tx, by, now } = change;
  const ids = [...causes.keys()];
  const ofTheseSurveys = { version: { surveyId: { in: ids } } };

  await tx.survey.updateMany({ where: { id: { in: ids } }, data: { restricted: true } });
  await tx.revision.updateMany({
    where: { ...ofTheseSurveys, classification: "Official Use" },
    data: { restricted: true },
  });
  const isApproved = { approvedAt: { not: null } };
  await tx.version.updateMany({
    where: { surveyId: { in: ids }, revisions: { none: isApproved } },
    data: { restricted: true },
  });
  const approved = await tx.version.findMany({
    where: { surveyId: { in: ids }, revisions: { some: isApproved } },
    select: { surveyId: true },
  });
  const toPurge = new Set(isStackUnknown ? ids : approved.map(({ surveyId }) => surveyId));
  await tx.restriction.createMany({
    data: [...causes].map(([surveyId, cause]) => ({
      surveyId,
      cause,
      scope,
      by,
      at: now,
      purgedAt: toPurge.has(surveyId) ? null : now,
    })),
  });
  for (const [surveyId, reason] of causes) {
    change.record({
      type: "survey.restricted",
      subject: surveyId,
      surveyId,
      summary: `restricted ${surveyId}`,
      reason,
    });
  }
  if (toPurge.size === 0) return;
  change.request({ job: "stack", subject: "ouo" });

  const versions = byVersionId(await loadSurveys(tx, { id: { in: ids } }));
  for (const publication of await tx.publication.findMany({ where: { ...ofTheseSurveys, open: true } })) {
    const of = versions.get(publication.subject);
    if (of) await startDraftOver(change, of, publication, "The survey was restricted.");
  }
  const exposed = await tx.publication.findMany({
    where: { ...ofTheseSurveys, ...EXPOSED, NOT: { status: "WITHDRAWING" } },
  });
  for (const publication of exposed) {
    const of = versions.get(publication.subject);
    if (of) await openDraft(change, of, publication.destination);
  }
  await replaceExposedReleases(change, ids);
}

/** Names no hashes, so it cannot be refused as stale: restricting never waits. */
export const restrict = defineCommand({
  role: "analyst",
  input: z.object({ surveyId: identifier, scope: z.enum(["survey", "series", "country"]), reason: requiredReason }),
  async apply(change, { surveyId, scope, reason }) {
    const survey = await change.tx.survey.findUnique({ where: { id: surveyId } });
    if (!survey) throw refusal("UNKNOWN_SURVEY", `There is no survey ${surveyId}.`, "Reload the page.");

    const { id, country, name } = survey;
    const where = { survey: { id }, series: { country, name }, country: { country } }[scope];
    const ids = (await change.tx.survey.findMany({ where, select: { id: true } })).map((match) => match.id);
    await restrictSurveys(change, new Map(ids.map((match) => [match, reason])), { scope });
    await settle(change, ids);
    return { restricted: ids };
  },
});
