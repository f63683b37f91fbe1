import { groupBy } from "@/lib/base/collections";
import type { Change } from "@/lib/core/db/change";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";
import { restrictionsOfCopies } from "./causes";
import { covers, describeReach, reachOf, type NewEntry, type Restriction } from "./rules";

/** `by` and `at` are the change's, except for an entry that a restore brings back. */
export type Closing = Omit<NewEntry, "by" | "at" | "follows"> & Partial<NewEntry>;

/** Puts restrictions or withholdings in the log, and asks for the purge. The caller settles the surveys that it returns. */
export async function appendToLog(change: Change, entries: readonly Closing[]): Promise<string[]> {
  if (entries.length === 0) return [];
  const { tx, by, now } = change;
  await tx.restriction.createMany({ data: entries.map((entry) => ({ by, at: now, ...entry })) });
  change.request({ job: "stack", subject: "ouo" });

  const countries = groupBy(entries, ({ country }) => country);
  const surveys = await tx.survey.findMany({
    where: { country: { in: [...countries.keys()] } },
    orderBy: { id: "asc" },
  });
  return surveys.flatMap((survey) => {
    const covering = (countries.get(survey.country) ?? []).filter((entry) => covers(entry, survey));
    for (const { kind, cause, ...reach } of covering) {
      const wider = reach.surveyId ? "" : `, with ${describeReach(reach)}`;
      change.record({
        type: kind === "withholding" ? "survey.withheld" : "survey.restricted",
        subject: survey.id,
        surveyId: survey.id,
        summary: `${kind === "withholding" ? "withheld" : "restricted"} ${survey.id}${wider}`,
        reason: cause,
      });
    }
    return covering.length > 0 ? survey.id : [];
  });
}

export async function endInLog({ tx, by, now }: Change, ended: readonly Restriction[], cause: string): Promise<void> {
  const data = ended.map(({ id, country, series, surveyId }) => ({ country, series, surveyId, follows: id }));
  await tx.restriction.createMany({ data: data.map((entry) => ({ ...entry, kind: "end", cause, by, at: now })) });
}

/** Restricts whatever shares a data file with a restricted survey, starting from these. Returns those surveys. */
export async function restrictCopies(change: Change, surveyIds: string[]): Promise<string[]> {
  // Files with no rows can be alike by chance, and give nobody away.
  const shared = await change.tx.$queryRaw<{ sha256: string }[]>`
    SELECT DISTINCT own.sha256 FROM "Version" v
    JOIN "Revision" own ON own."versionId" = v.id AND own.rows > 0
    JOIN "Revision" other ON other.sha256 = own.sha256 AND other."versionId" <> v.id
    WHERE v."surveyId" = ANY(${surveyIds}::text[])`;
  if (shared.length === 0) return [];

  const hashes = shared.map(({ sha256 }) => sha256);
  const surveys = await loadSurveys(change.tx, {
    versions: { some: { revisions: { some: { sha256: { in: hashes } } } } },
  });
  const copies = surveys.flatMap((survey) =>
    survey.versions.flatMap((version) => version.revisions.map((revision) => ({ survey, version, revision }))),
  );
  const files = groupBy(copies, ({ revision }) => revision.sha256);
  const lacking = restrictionsOfCopies(hashes.map((hash) => files.get(hash) ?? []));
  const restricted = await appendToLog(
    change,
    lacking.map(({ survey, ...why }) => ({ kind: "restriction", ...reachOf(survey, "survey"), ...why })),
  );
  return restricted.length > 0 ? [...restricted, ...(await restrictCopies(change, restricted))] : [];
}
