import type { Change } from "@/lib/db/change";
import type { LoadedSurvey, LoadedVersion } from "@/lib/db/load-surveys";
import { readSetting } from "@/lib/db/settings";
import { storedChoices } from "@/lib/db/stored";
import type { Publication } from "@/lib/generated/prisma/client";
import { idnoOf } from "@/lib/record/survey-record";
import { draftBasis } from "@/lib/rules/draft-basis";
import { formatDay } from "@/lib/text/format";

export type OfVersion = { survey: LoadedSurvey; version: LoadedVersion };

const UNPREPARED = {
  digest: null,
  record: null,
  planDigest: null,
  files: [],
  leftOut: [],
  filesToken: null,
  problem: null,
};
const UNSIGNED = { signedBy: null, signedAt: null };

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
      versionId: version.id,
      revisionId: basis.revision.id,
      classification: basis.classification,
      destination,
      idno: idnoOf(version.name, await readSetting(change.tx, "record")),
      // A document that someone left out must not come back with a replacement.
      choices: storedChoices.parse(last?.choices ?? { leaveOut: [], include: [], titles: {} }),
      recordDate: formatDay(change.now),
      draftedBy: change.by,
    },
  });
}

/**
 * Voids any sign-off and has the draft prepared again. One that has been sent stays on record as it was sent,
 * since it may need withdrawing, and a new draft takes its place.
 */
export async function startOver(change: Change, of: OfVersion, publication: Publication, why: string): Promise<void> {
  const { id, signedBy, sentAt, destination } = publication;
  const lapse = signedBy ? `The sign-off by ${signedBy} lapsed. ${why}` : publication.lapse;
  if (signedBy) {
    change.record({
      type: "publication.sign-off-lapsed",
      subject: of.version.name,
      surveyId: of.survey.id,
      summary: `voided the sign-off of ${of.version.name} by ${signedBy}`,
      reason: why,
      details: { publication: id, digest: publication.digest },
    });
  }

  if (sentAt) {
    await change.tx.publication.update({
      where: { id },
      data: { ...UNSIGNED, lapse, open: false, status: "FAILED", problem: why },
    });
    await openDraft(change, of, destination);
    return;
  }

  const basis = draftBasis(of.survey, of.version);
  const next = basis.allowed
    ? { revisionId: basis.revision.id, classification: basis.classification }
    : { problem: `${basis.problem} ${basis.nextStep}` };
  await change.tx.publication.update({
    where: { id },
    data: { ...UNPREPARED, ...UNSIGNED, lapse, status: "DRAFT", ...next },
  });
  if (basis.allowed) change.request({ job: "draft", subject: of.version.id });
}

/** Keeps the surveys' open publications in step with what is now known of their versions. */
export async function reviewOpenPublications(change: Change, surveys: readonly LoadedSurvey[]): Promise<void> {
  const open = await change.tx.publication.findMany({
    where: { open: true, version: { surveyId: { in: surveys.map((survey) => survey.id) } } },
  });
  const versions = byVersionId(surveys);

  for (const publication of open) {
    const of = versions.get(publication.versionId);
    if (!of) continue;
    const basis = draftBasis(of.survey, of.version);
    if (!basis.allowed) await startOver(change, of, publication, basis.problem);
    else if (basis.revision.id !== publication.revisionId) {
      await startOver(change, of, publication, "A new data file was approved.");
    } else if (basis.classification !== publication.classification) {
      await startOver(change, of, publication, `The version now counts as ${basis.classification}.`);
    } else if (publication.filesToken !== of.version.row.filesToken) {
      // A file may only have been touched, so the new digest decides whether the sign-off stands.
      change.request({ job: "draft", subject: of.version.id });
    }
  }
}

export const byVersionId = (surveys: readonly LoadedSurvey[]): Map<string, OfVersion> =>
  new Map(surveys.flatMap((survey) => survey.versions.map((version) => [version.id, { survey, version }] as const)));
