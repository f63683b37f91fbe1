import type { SummaryColumn, SummaryRow } from "@/lib/adapters/lake/lake";
import { counted } from "@/lib/base/format";
import type { Tx } from "@/lib/core/db/client";
import { dictionary, stackColumns } from "@/lib/core/dictionary/dictionary";
import { summaryTables } from "@/lib/core/names/table-names";
import type { Job, JobDefinition } from "@/lib/features/job";
import { finderFilter, findSurveys, type CoveredSurvey } from "@/lib/features/quality/finder";
import { versionRows, type VersionListing } from "@/lib/features/review/version-rows";
import { Prisma } from "@/lib/generated/prisma/client";

type Columns<Row> = Record<keyof Row, [type: SummaryColumn["type"], comment: string]>;

const INGESTION_METADATA: Columns<VersionListing> = {
  filename: ["string", "The version folder's name"],
  dta_path: ["string", "The data file, from the library's root"],
  do_path: ["string", "The program, from the library's root"],
  country: ["string", "Country code"],
  year: ["integer", "Survey year; a panel's first"],
  quarter: ["string", "Q1 to Q4, or NA for an annual survey"],
  survey: ["string", "Survey name, in upper case"],
  M_version: ["integer", "Master version"],
  A_version: ["integer", "Harmonization version"],
  table_name: ["string", "The survey table"],
  ingested: ["boolean", "Whether a revision is in the survey table"],
  harmonization: ["string", "GLD or GLD-Light, from the data"],
  household_level: ["boolean", "Whether any hhid is filled"],
  table_version: ["integer", "The version of the survey table that holds the latest revision"],
  version_label: ["string", "The program's change note"],
  classification: ["string", "What the latest revision counts as, once a person has approved it"],
  stacking: ["integer", "1 if the version is part of its slot's decision"],
  stacked_all_table_version: ["integer", "The version of gld_harmonized_all at which its rows entered"],
  stacked_all_published_version: ["integer", "The latest live release of gld_harmonized_all that holds it"],
  stacked_all_published_table_version: ["integer", "The table version of that release"],
  stacked_ouo_table_version: ["integer", "The version of gld_harmonized_ouo at which its rows entered"],
  stacked_ouo_published_version: ["integer", "The latest live release of gld_harmonized_ouo that holds it"],
  stacked_ouo_published_table_version: ["integer", "The table version of that release"],
  published: ["boolean", "Whether the catalog was read back and shows it"],
  parsed_classification: ["string", "What the README reads. Evidence, not a decision"],
  warnings: ["string", "One a line"],
  error: ["string", "Why the data file could not be ingested"],
};

type Availability = { country: string; year: number; survey: string; classification: string | null };

const AVAILABILITY: Columns<Availability> = {
  country: ["string", "Country code"],
  year: ["integer", "Survey year"],
  survey: ["string", "Survey name, in upper case"],
  classification: ["string", "Official Use if it is in gld_harmonized_ouo, or else Confidential"],
};

/** What `gld_harmonized_all` holds. A survey's quarters make one row unless their classifications differ. */
async function availability(db: Tx): Promise<Availability[]> {
  return db.$queryRaw<Availability[]>`
    SELECT DISTINCT s.country, s.year, s.name AS survey,
      CASE WHEN ouo.stack IS NULL THEN 'Confidential' ELSE 'Official Use' END AS classification
    FROM "StackEntry" e
    JOIN "Revision" r ON r.id = e."revisionId"
    JOIN "Version" v ON v.id = r."versionId"
    JOIN "Survey" s ON s.id = v."surveyId"
    LEFT JOIN "StackEntry" ouo ON ouo."revisionId" = r.id AND ouo.stack = 'ouo'
    WHERE e.stack = 'all'
    ORDER BY 1, 2, 3, 4`;
}

const COVERAGE: Columns<Omit<CoveredSurvey, "covered">> = {
  filename: ["string", "The stacked version's folder"],
  country: ["string", "Country code"],
  year: ["integer", "Survey year"],
  quarter: ["string", "Q1 to Q4, or NA for an annual survey"],
  survey: ["string", "Survey name, in upper case"],
  classification: ["string", "Official Use if it is in gld_harmonized_ouo, or else Confidential"],
  icls: ["string", "ICLS version"],
  isco: ["string", "ISCO version"],
  isco_depth: ["integer", "Digits of the ISCO codes that carry information"],
  isic: ["string", "ISIC version"],
  isic_depth: ["integer", "Digits of the ISIC codes that carry information"],
  isic_sections: ["boolean", "Whether some ISIC codes are section letters"],
};

/** One row a stacked survey, with a `has_` column for each variable of the dictionary. */
async function coverage(db: Tx): Promise<[Columns<SummaryRow>, SummaryRow[]]> {
  const { rows } = await findSurveys(db, finderFilter.parse({}), "all");
  const variables = stackColumns(dictionary, [...new Set(rows.flatMap((row) => row.covered))]);
  const flags = variables.map(({ name, label }) => ({ name, label, column: `has_${name}` }));
  const columns: Columns<SummaryRow> = { ...COVERAGE };
  for (const { column, label } of flags) columns[column] = ["boolean", `At least one value of: ${label}`];

  const ticked = rows.map(({ covered, ...survey }) => {
    const has = new Set(covered);
    return Object.assign(Object.fromEntries(flags.map(({ name, column }) => [column, has.has(name)])), survey);
  });
  return [columns, ticked];
}

/** Every table of the database that the summaries are made from. */
const SOURCES = [
  "Survey",
  "Version",
  "Revision",
  "Profile",
  "Restriction",
  "StackEntry",
  "Publication",
  "Release",
  "ReleaseEntry",
] as const;

/** Whether the lake still has what this process last wrote, from a database that has not changed since. */
async function isUpToDate({ lake, done: { summary } }: Job, stamp: string): Promise<boolean> {
  if (summary?.stamp !== stamp) return false;
  for (const [table, rows] of summary.rows) if ((await lake.readSummary(table, ["year"])).length !== rows) return false;
  return true;
}

/** Rewrites the lake's read-only mirrors of the database. A table that would not change gets no commit. */
export const summaryJob: JobDefinition<"lake"> = {
  async run(job) {
    const written = new Map<string, number>();
    async function write(table: string, columns: Columns<SummaryRow>, rows: SummaryRow[]): Promise<void> {
      await job.assertLease();
      const schema = Object.entries(columns).map(([name, [type, comment]]) => ({ name, type, comment }));
      const version = await job.lake.writeSummary(table, schema, rows);
      written.set(table, rows.length);
      job.log("info", table, `Version ${version}, with ${counted(rows.length, "row")}.`);
    }

    job.step("Write the summary tables");
    // Taken first, so that a change made meanwhile is not counted as written.
    const stamp = await stampOf(job.db, SOURCES);
    if (!(await isUpToDate(job, stamp))) {
      const records = await versionRows(job.db, job.catalog.destination.id);
      const versions = records.map((record) => ({ ...record, warnings: record.warnings.join("\n") || null }));
      await write(summaryTables.versions, INGESTION_METADATA, versions);
      await write(summaryTables.availability, AVAILABILITY, await availability(job.db));
      await write(summaryTables.coverage, ...(await coverage(job.db)));
      job.done.summary = { stamp, rows: written };
    }
    return { text: "The three summary tables match the database.", failures: 0 };
  },
};

/** Changes whenever a row of these tables is added, changed or removed: a row carries the id of its last transaction. */
async function stampOf(tx: Tx, tables: readonly Prisma.ModelName[]): Promise<string> {
  const stamps = tables.map((table) =>
    Prisma.raw(`(SELECT count(*) || ':' || coalesce(sum(hashtext(xmin::text)), 0) FROM "${table}")`),
  );
  const [{ stamp }] = await tx.$queryRaw<[{ stamp: string }]>`SELECT concat_ws(' ', ${Prisma.join(stamps)}) AS stamp`;
  return stamp;
}
