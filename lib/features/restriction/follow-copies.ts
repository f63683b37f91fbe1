import { groupBy } from "@/lib/base/collections";
import type { Change } from "@/lib/core/db/change";
import type { SurveyState } from "@/lib/core/surveys/survey-state";
import type { Prisma } from "@/lib/generated/prisma/client";
import { restrictionsOfCopies } from "./causes";
import { reachOf } from "./rules";
import { appendToLog } from "./write-log";

// A restriction follows its data file to any other survey that has the same file. Every change ends with this step.

type LoadSurveys = (where: Prisma.SurveyWhereInput) => Promise<SurveyState[]>;

/** Restricts whatever shares a data file with one of these surveys, if either is restricted. */
export async function restrictCopies(change: Change, surveyIds: string[], loadSurveys: LoadSurveys): Promise<void> {
  // Files with no rows can be alike by chance, and reveal nobody.
  const shared = await change.tx.$queryRaw<{ sha256: string }[]>`
    SELECT DISTINCT own.sha256 FROM "Version" v
    JOIN "Revision" own ON own."versionId" = v.id AND own.rows > 0
    JOIN "Revision" other ON other.sha256 = own.sha256 AND other."versionId" <> v.id
    WHERE v."surveyId" = ANY(${surveyIds}::text[])`;
  if (shared.length === 0) return;

  const hashes = shared.map(({ sha256 }) => sha256);
  const surveys = await loadSurveys({
    versions: { some: { revisions: { some: { sha256: { in: hashes } } } } },
  });
  const copies = surveys.flatMap((survey) =>
    survey.versions.flatMap((version) => version.revisions.map((revision) => ({ survey, version, revision }))),
  );
  const files = groupBy(copies, ({ revision }) => revision.sha256);
  const lacking = restrictionsOfCopies(hashes.map((hash) => files.get(hash) ?? []));
  await appendToLog(
    change,
    lacking.map(({ survey, ...why }) => ({ kind: "restriction", ...reachOf(survey, "survey"), ...why })),
  );
}
