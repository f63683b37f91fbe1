import { groupBy } from "@/lib/base/collections";
import type { Change } from "@/lib/core/db/change";
import type { NewEntry, Restriction } from "@/lib/core/surveys/restriction-entry";
import { covers, describeReach, verbOf } from "./rules";

// The only code that writes the log. Every cause of a restriction ends here, so none can forget the purge.

/** `by` and `at` are the change's, except for an entry that a restore brings back. */
export type Closing = Omit<NewEntry, "by" | "at" | "follows"> & Partial<NewEntry>;

/** Puts restrictions or withholdings in the log, and asks for the purge. Gives the surveys that they cover. */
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
      change.audit({
        type: kind === "withholding" ? "survey.withheld" : "survey.restricted",
        subject: survey.id,
        surveyId: survey.id,
        summary: `${verbOf(kind)} ${survey.id}${wider}`,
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
