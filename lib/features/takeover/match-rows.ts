import { groupBy } from "@/lib/base/collections";
import { refusal } from "@/lib/base/errors";
import type { Tx } from "@/lib/core/db/client";
import { loadSurveys, type LoadedSurvey, type LoadedVersion } from "@/lib/features/surveys/load-surveys";
import { isOfStack, versionIdOf, type PredecessorRow } from "./predecessor-row";

/** The rows that name one folder. The predecessor tracked paths, so a moved or renamed file has several. */
export type Folder = { name: string; rows: PredecessorRow[] };
export type MatchedFolder = Folder & { survey: LoadedSurvey; version: LoadedVersion };

export type Matches = {
  matched: MatchedFolder[];
  unmatched: Folder[];
  /** Every survey that has been discovered. */
  surveyIds: Set<string>;
};

/** By survey and version numbers, so that letter case and padding do not matter. */
export async function matchRows(tx: Tx, file: readonly PredecessorRow[]): Promise<Matches> {
  const surveys = await loadSurveys(tx);
  if (surveys.length === 0) {
    const message = "No folder has been discovered yet, so there is nothing to match the file with. Nothing was saved.";
    throw refusal("NOTHING_DISCOVERED", message, "Run the daily job, then run the takeover again.");
  }
  const versions = new Map(
    surveys.flatMap((survey) => survey.versions.map((version) => [version.id, { survey, version }])),
  );
  const matches: Matches = { matched: [], unmatched: [], surveyIds: new Set(surveys.map(({ id }) => id)) };
  const ofVersions = file.filter((row) => !isOfStack(row));
  for (const [key, rows] of groupBy(ofVersions, (row) => versionIdOf(row) ?? row.name.toUpperCase())) {
    const of = versions.get(key);
    if (of) matches.matched.push({ ...of, name: of.version.name, rows });
    else matches.unmatched.push({ name: rows[0].name, rows });
  }
  return matches;
}
