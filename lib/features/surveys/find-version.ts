import { refusal, type CuratorError } from "@/lib/base/errors";
import type { Tx } from "@/lib/core/db/client";
import { surveyOfKey } from "@/lib/core/names/folder-name";
import { loadSurveys, loadVersion, type LoadedSurvey, type LoadedVersion } from "./load-surveys";

export const unknownVersion = (name: string): CuratorError =>
  refusal(
    "UNKNOWN_VERSION",
    `There is no version named ${name}.`,
    "Give the version folder's full name, as the Surveys list has it.",
  );

/** The version whose folder has this name, in any letter case. */
export async function findVersion(
  tx: Tx,
  name: string,
): Promise<{ survey: LoadedSurvey; version: LoadedVersion } | null> {
  // Prisma's `equals` would treat the underscores as wildcards when it ignores case; `in` does not.
  return (await loadVersion(tx, { name })) ?? loadVersion(tx, { name: { in: [name], mode: "insensitive" } });
}

export async function requireVersion(tx: Tx, name: string): Promise<{ survey: LoadedSurvey; version: LoadedVersion }> {
  const found = await findVersion(tx, name);
  if (!found) throw unknownVersion(name);
  return found;
}

export type OfVersion = { survey: LoadedSurvey; version: LoadedVersion };

export const byVersionId = (surveys: readonly LoadedSurvey[]): Map<string, OfVersion> =>
  new Map(surveys.flatMap((survey) => survey.versions.map((version) => [version.id, { survey, version }] as const)));

/** Those of these versions that exist, in this order. */
export async function loadVersions(tx: Tx, ids: string[]): Promise<OfVersion[]> {
  const known = byVersionId(await loadSurveys(tx, { id: { in: [...new Set(ids.map(surveyOfKey))] } }));
  return ids.flatMap((id) => known.get(id) ?? []);
}
