import type { Change } from "@/lib/db/change";
import type { Tx } from "@/lib/db/client";
import { storedClassification } from "@/lib/db/stored";
import { catalogPage } from "@/lib/record/catalog-page";
import { accessPolicyOf } from "@/lib/record/record-settings";
import { buildSurveyRecord } from "@/lib/record/survey-record";
import { digestOf } from "@/lib/text/digest";
import { planPublication } from "./plan";
import { isOfVersion } from "./publication";
import { loadRecordInputs, type InputsOf } from "./record-inputs";
import { planRelease } from "./release/plan-release";
import { startOver } from "./start-over";

/** A version whose record would now read differently. The catalog keeps what it has until a new draft is sent. */
export type ChangedRecord = { name: string; fields: string[]; isLive: boolean };

/**
 * Makes a change to what records are built from. Drafts that it alters are prepared again, and their sign-offs
 * lapse in the same transaction, for the reason given.
 */
export async function changingRecords(
  change: Change,
  why: string,
  write: () => Promise<void>,
): Promise<{ records: ChangedRecord[] }> {
  const { tx } = change;
  const before = await loadRecordInputs(tx);
  await write();
  const after = await loadRecordInputs(tx);

  const surveys = (await tx.survey.findMany()).filter((survey) => digestOf(before(survey)) !== digestOf(after(survey)));
  const surveyIds = surveys.map(({ id }) => id);
  const drafts = await tx.publication.findMany({
    where: { open: true, planDigest: { not: null }, version: { surveyId: { in: surveyIds } } },
  });
  for (const draft of drafts.filter(isOfVersion)) {
    if (draft.planDigest !== (await planPublication(tx, draft, after)).digest) await startOver(change, draft, why);
  }
  const releases = await tx.publication.findMany({ where: { open: true, planDigest: { not: null }, versionId: null } });
  for (const draft of releases) {
    if (draft.planDigest !== (await planRelease(tx, draft.id)).digest) await startOver(change, draft, why);
  }
  return { records: await changedRecords(tx, surveyIds, before, after) };
}

async function changedRecords(
  tx: Tx,
  surveyIds: string[],
  before: InputsOf,
  after: InputsOf,
): Promise<ChangedRecord[]> {
  const versions = await tx.version.findMany({
    where: { surveyId: { in: surveyIds }, currentId: { not: null } },
    orderBy: { id: "asc" },
    select: {
      name: true,
      master: true,
      adaptation: true,
      classification: true,
      survey: true,
      publications: { where: { status: "PUBLISHED" }, select: { id: true } },
    },
  });

  return versions.flatMap(({ survey, publications, ...version }) => {
    const classification = storedClassification.parse(version.classification ?? "Confidential");
    // What the data and the program give is the same on both sides, so any value will do.
    const facts = {
      ...survey,
      ...version,
      survey: survey.name,
      classification,
      householdLevel: true,
      changeNote: null,
      date: "2000-01-01",
    };
    const [older, newer] = [before(survey), after(survey)].map((inputs) => {
      const fields = catalogPage(buildSurveyRecord({ ...facts, ...inputs })).sections.flatMap(
        (section) => section.fields,
      );
      return new Map([
        ...fields.map(({ label, value }) => [label, value] as const),
        ["Access policy", accessPolicyOf(classification, inputs.settings)],
      ]);
    }) as [Map<string, string>, Map<string, string>];
    const fields = [...new Set([...newer.keys(), ...older.keys()])].filter(
      (label) => older.get(label) !== newer.get(label),
    );
    return fields.length > 0 ? { name: version.name, fields, isLive: publications.length > 0 } : [];
  });
}
