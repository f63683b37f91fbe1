import { groupBy } from "@/lib/base/collections";
import type { Tx } from "@/lib/core/db/client";
import { storedWarnings } from "@/lib/core/db/stored";
import { ANNUAL } from "@/lib/core/names/slot-id";
import type { Classification } from "@/lib/core/surveys/classification";
import { stacks } from "@/lib/core/surveys/stacks";
import { currentClassification, isApproved } from "@/lib/core/surveys/survey-state";
import { surveysInBatches, type LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import { objections, suggestedClassification } from "./rules";

/** A row of `versions --json` and of `_ingestion_metadata`. The keys down to `published` are the predecessor's. */
export type VersionListing = {
  filename: string;
  dta_path: string | null;
  do_path: string | null;
  country: string;
  year: number;
  quarter: string;
  survey: string;
  M_version: number;
  A_version: number;
  table_name: string;
  ingested: boolean;
  harmonization: string | null;
  household_level: boolean | null;
  table_version: number | null;
  version_label: string | null;
  classification: Classification | null;
  stacking: 0 | 1;
  stacked_all_table_version: number | null;
  stacked_all_published_version: number | null;
  stacked_all_published_table_version: number | null;
  stacked_ouo_table_version: number | null;
  stacked_ouo_published_version: number | null;
  stacked_ouo_published_table_version: number | null;
  published: boolean;
  parsed_classification: Classification | null;
  warnings: string[];
  error: string | null;
};

export async function versionRows(db: Tx, destination: string): Promise<VersionListing[]> {
  const details = await db.version.findMany({
    select: { id: true, changeNote: true, current: { select: { warnings: true } } },
  });
  const detailOf = new Map(details.map((detail) => [detail.id, detail]));
  const entries = groupBy(await db.stackEntry.findMany(), (entry) => entry.revisionId);
  const live = await db.publication.findMany({
    where: { destination, status: "PUBLISHED" },
    select: { versionId: true },
  });
  const releases = await db.$queryRaw<
    { version: string; stack: string; number: number; tableVersion: number | null }[]
  >`
    SELECT DISTINCT ON (e.version, r.stack) e.version, r.stack, r.number, r."tableVersion"
    FROM "ReleaseEntry" e JOIN "Release" r ON r.id = e."releaseId" JOIN "Publication" p ON p.id = r.id
    WHERE p.destination = ${destination} AND p.status = 'PUBLISHED'
    ORDER BY e.version, r.stack, r.number DESC`;
  const releaseOf = new Map(releases.map((release) => [`${release.stack} ${release.version}`, release]));
  const published = new Set(live.map((publication) => publication.versionId));

  const listingsOf = (survey: LoadedSurvey): VersionListing[] =>
    survey.versions.toReversed().map((version): VersionListing => {
      const { row, current } = version;
      const detail = detailOf.get(version.id);
      const revision = row.revisions.find(({ id }) => id === row.currentId);
      const stacked = version.revisions.flatMap(({ id }) => entries.get(id) ?? []);
      const enteredAt = (stack: string): number | null =>
        stacked.find((entry) => entry.stack === stack)?.tableVersion ?? null;
      const [all, ouo] = stacks.map((stack) => releaseOf.get(`${stack} ${version.name}`));
      const warnings = [
        ...(isApproved(current) ? [] : objections(survey, version, suggestedClassification(version))),
        ...version.warnings,
        ...storedWarnings.parse(detail?.current?.warnings ?? []),
        ...(version.missing ? [{ message: "Its data is no longer in the library." }] : []),
      ];
      return {
        filename: version.name,
        dta_path: row.dataPath,
        do_path: row.programPath,
        country: survey.country,
        year: survey.year,
        quarter: survey.quarter ?? ANNUAL,
        survey: survey.name,
        M_version: version.master,
        A_version: version.adaptation,
        table_name: survey.id,
        ingested: current !== null,
        harmonization: revision?.harmonization ?? null,
        household_level: revision?.householdLevel ?? null,
        table_version: current?.tableVersion ?? null,
        version_label: detail?.changeNote ?? null,
        classification: currentClassification(version),
        stacking: version.revisions.some(({ decided }) => decided) ? 1 : 0,
        stacked_all_table_version: enteredAt("all"),
        stacked_all_published_version: all?.number ?? null,
        stacked_all_published_table_version: all?.tableVersion ?? null,
        stacked_ouo_table_version: enteredAt("ouo"),
        stacked_ouo_published_version: ouo?.number ?? null,
        stacked_ouo_published_table_version: ouo?.tableVersion ?? null,
        published: published.has(version.id),
        parsed_classification: version.parsed,
        warnings: [...new Set(warnings.map((warning) => warning.message))],
        error: version.error,
      };
    });

  const listings: VersionListing[] = [];
  for await (const surveys of surveysInBatches(db)) listings.push(...surveys.flatMap(listingsOf));
  return listings;
}
