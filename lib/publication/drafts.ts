import type { Change } from "@/lib/db/change";
import type { LoadedSurvey, LoadedVersion } from "@/lib/db/load-surveys";
import { readSetting } from "@/lib/db/settings";
import { NO_CHOICES, storedChoices, type Choices } from "@/lib/db/stored";
import type { Publication } from "@/lib/generated/prisma/client";
import { idnoOf } from "@/lib/record/study-record";
import { draftBasis, type DraftBasis } from "@/lib/rules/draft-basis";
import { formatDay } from "@/lib/text/format";
import { voidDraft } from "./void-draft";

export type OfVersion = { survey: LoadedSurvey; version: LoadedVersion };

/** What was left out stays out. A reason for including a file held only for that data and that classification. */
function choicesFor({ revision, classification }: DraftBasis & { allowed: true }, earlier: Publication): Choices {
  const choices = storedChoices.parse(earlier.choices);
  const isSame = earlier.revisionId === revision.id && earlier.classification === classification;
  return isSame ? choices : { ...choices, include: [] };
}

/** Starts a draft, unless the version has an open publication or may not be drafted. A job then prepares it. */
export async function openDraft(
  change: Change,
  { survey, version }: OfVersion,
  destination: string,
): Promise<Publication | null> {
  const basis = draftBasis(survey, version);
  if (!basis.allowed) return null;
  change.request({ job: "draft", subject: version.id });

  const last = await change.tx.publication.findFirst({
    where: { versionId: version.id, destination },
    orderBy: { id: "desc" },
  });
  if (last?.open) return last;
  return change.tx.publication.create({
    data: {
      name: version.name,
      subject: version.id,
      versionId: version.id,
      revisionId: basis.revision.id,
      classification: basis.classification,
      destination,
      idno: idnoOf(version.name, await readSetting(change.tx, "record")),
      choices: last ? { ...choicesFor(basis, last), withdrawSuperseded: false } : NO_CHOICES,
      recordDate: formatDay(change.now),
      draftedBy: change.by,
    },
  });
}

/** Voids any sign-off, and has the version's draft prepared again from what is now approved. */
export async function startDraftOver(
  change: Change,
  of: OfVersion,
  publication: Publication,
  why: string,
): Promise<void> {
  if ((await voidDraft(change, publication, why)) === "closed")
    return void (await openDraft(change, of, publication.destination));

  const basis = draftBasis(of.survey, of.version);
  const data = basis.allowed
    ? { revisionId: basis.revision.id, classification: basis.classification, choices: choicesFor(basis, publication) }
    : { problem: `${basis.problem} ${basis.nextStep}` };
  await change.tx.publication.update({ where: { id: publication.id }, data });
  if (basis.allowed) change.request({ job: "draft", subject: of.version.id });
}

function whyOutdated(draft: Pick<Publication, "revisionId" | "classification">, basis: DraftBasis): string | null {
  if (!basis.allowed) return basis.problem;
  if (basis.revision.id !== draft.revisionId) return "A new data file was approved.";
  return basis.classification === draft.classification ? null : `The version now counts as ${basis.classification}.`;
}

/** Keeps the surveys' open publications in step with what is now known of their versions. */
export async function reviewOpenPublications(
  change: Change,
  surveys: readonly LoadedSurvey[],
  justRestricted: readonly LoadedSurvey[],
): Promise<void> {
  const { tx } = change;
  // Every daily job comes this way, and a draft's dictionary can run to megabytes.
  const open = await tx.publication.findMany({
    where: { open: true, version: { surveyId: { in: surveys.map((survey) => survey.id) } } },
    select: { id: true, subject: true, revisionId: true, classification: true, filesToken: true },
  });
  const versions = byVersionId(surveys);

  for (const { id, subject, filesToken, ...draft } of open) {
    const of = versions.get(subject);
    if (!of) continue;
    const isRestricted = justRestricted.includes(of.survey) && of.survey.withheldReason === null;
    const why = isRestricted ? "The survey was restricted." : whyOutdated(draft, draftBasis(of.survey, of.version));
    if (why) await startDraftOver(change, of, await tx.publication.findUniqueOrThrow({ where: { id } }), why);
    // A file may only have been touched, so the new digest decides whether the sign-off stands.
    else if (filesToken !== of.version.row.filesToken) change.request({ job: "draft", subject });
  }
}

export const byVersionId = (surveys: readonly LoadedSurvey[]): Map<string, OfVersion> =>
  new Map(surveys.flatMap((survey) => survey.versions.map((version) => [version.id, { survey, version }] as const)));
