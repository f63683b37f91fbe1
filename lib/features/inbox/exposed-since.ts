import type { Tx } from "@/lib/core/db/client";
import { surveyOfKey } from "@/lib/core/names/folder-name";
import { EXPOSED_ENTRY, OF_WITHHELD_SURVEY } from "@/lib/features/restriction/exposure";
import { closedBy, isInForce } from "@/lib/features/restriction/rules";
import { loadSurveys, type LoadedSurvey } from "@/lib/features/surveys/load-surveys";

/** When each of these exposed publications became so: at the first closing that still holds, or else when it was sent. */
export async function exposedSince(tx: Tx, ids: number[]): Promise<Map<number, Date>> {
  const entries = { where: { OR: [EXPOSED_ENTRY, OF_WITHHELD_SURVEY] }, select: { surveyId: true, revisionId: true } };
  const found = await tx.publication.findMany({
    where: { id: { in: ids } },
    select: {
      id: true,
      sentAt: true,
      classification: true,
      versionId: true,
      revisionId: true,
      release: { select: { entries } },
    },
  });
  const publications = found.map(({ versionId, revisionId, release, ...publication }) => ({
    ...publication,
    holds: versionId ? [{ surveyId: surveyOfKey(versionId), revisionId }] : (release?.entries ?? []),
  }));
  const surveyIds = new Set(publications.flatMap(({ holds }) => holds.flatMap(({ surveyId }) => surveyId ?? [])));
  const surveys = new Map((await loadSurveys(tx, { id: { in: [...surveyIds] } })).map((one) => [one.id, one]));

  return new Map(
    publications.map(({ id, sentAt, classification, holds }) => {
      const times = holds.flatMap(({ surveyId, revisionId }) => {
        const survey = surveys.get(surveyId ?? "");
        return survey ? closingTimes(survey, revisionId, classification === "Official Use") : [];
      });
      const later = times.map(Number).filter((time) => time > Number(sentAt));
      return [id, new Date(later.length > 0 ? Math.min(...later) : Number(sentAt))];
    }),
  );
}

/** What was adopted may not name its revision, and may then hold any. */
function closingTimes(survey: LoadedSurvey, revisionId: string | null, wentAsOfficialUse: boolean): Date[] {
  const withheld = survey.withholdings.filter(isInForce).map(({ at }) => at);
  if (!wentAsOfficialUse) return withheld;
  const closed = survey.versions.flatMap((version) =>
    version.revisions
      .filter(({ id }) => id === (revisionId ?? id))
      .flatMap((revision) => [
        ...closedBy(survey, version, revision),
        ...(revision.approval?.classification === "Confidential" ? [revision.approval] : []),
      ]),
  );
  return [...withheld, ...closed.map(({ at }) => at)];
}
