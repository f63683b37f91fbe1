import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { seriesOf, type SurveyState } from "@/lib/core/surveys/survey-state";
import { judgeProfile } from "@/lib/features/benchmarks/stored";
import { describeCheck } from "@/lib/features/quality/checks/registry";
import { faultKey, resultKey } from "@/lib/features/quality/checks/results";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { shareOfRows, waiverOf } from "./waivers";
import { about, lookUp } from "./work-together";

const whichResult = { versionId: identifier, revisionId: identifier, checkId: identifier, reason: requiredReason };

const titleOf = (checkId: string): string => describeCheck({ id: checkId, status: "flagged" })?.title ?? checkId;

async function touchSeries({ tx, touch }: Change, { country, name }: SurveyState): Promise<void> {
  touch((await tx.survey.findMany({ where: { country, name }, select: { id: true } })).map(({ id }) => id));
}

/** Accepts a flagged result. `waiverOf` says which other data files that covers. */
export const waiveCheck = defineCommand({
  role: "analyst",
  input: z.object({ ...whichResult, forSeries: z.boolean().default(false) }),
  async apply(change, { versionId, revisionId, checkId, reason, forSeries }) {
    const { tx, by, now } = change;
    const of = await lookUp(change, versionId);
    const { name, current } = of.version;
    const profile = current?.id === revisionId ? await loadProfile(tx, current) : null;
    const judged = profile && (await judgeProfile(tx, of.survey, revisionId, profile));
    const result = judged?.results.find((check) => check.id === checkId && check.status === "flagged");
    if (!current || !result)
      throw refusal("STALE", `That check is not flagged for the current data file of ${name}.`, "Reload the page.");
    const earlier = waiverOf(of.survey, of.version, result);
    if (earlier) throw refusal("STALE", `${earlier.by} has already waived it. Nothing was saved.`, "Reload the page.");

    const series = forSeries ? seriesOf(of.survey) : null;
    const found = { result: resultKey(result), fault: faultKey(result), share: shareOfRows(result, current.rows) };
    // One of an earlier result of this same file no longer applies.
    await tx.waiver.deleteMany({ where: { revisionId, checkId } });
    await tx.waiver.create({ data: { revisionId, checkId, by, at: now, reason, series, ...found } });
    const summary = `waived "${titleOf(checkId)}" for ${name}${series ? ` and the series ${series}` : ""}`;
    change.audit({ ...about(of), type: "check.waived", summary, reason, details: { checkId, revisionId, series } });
    if (series) await touchSeries(change, of.survey);
  },
});

/** `revisionId` is the file that the waiver was made for. Approvals that were given meanwhile stand. */
export const removeWaiver = defineCommand({
  role: "analyst",
  input: z.object(whichResult),
  async apply(change, { versionId, revisionId, checkId, reason }) {
    const of = await lookUp(change, versionId);
    const waiver = of.survey.waivers.find((one) => one.revisionId === revisionId && one.checkId === checkId);
    if (!waiver) throw refusal("STALE", "That waiver has already been removed.", "Reload the page.");
    await change.tx.waiver.deleteMany({ where: { revisionId, checkId } });
    const scope = waiver.series ? `the series ${waiver.series}` : of.version.name;
    const summary = `removed ${waiver.by}'s waiver of "${titleOf(checkId)}" for ${scope}`;
    change.audit({ ...about(of), type: "check.waiver-removed", summary, reason, details: { checkId, revisionId } });
    if (waiver.series) await touchSeries(change, of.survey);
  },
});
