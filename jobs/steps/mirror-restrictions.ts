import { readLog } from "@/lib/db/restrictions";
import type { Lake } from "@/lib/lake/lake";
import { newEntry, type NewEntry } from "@/lib/rules/restriction";
import { restrictionsTable } from "@/lib/rules/table-names";
import type { Job } from "../job";

const COLUMNS = {
  kind: "restriction, withholding, or the end of an earlier entry",
  country: "Country code",
  series: "The survey name, if it covers one series",
  survey_table: "The survey table, if it covers one survey",
  cause: "Why",
  made_by: "Who",
  made_at: "When, in UTC",
};

/** Keeps a copy of the log in the lake, which can outlive the database. */
export async function mirrorRestrictions(job: Job): Promise<void> {
  const log = await readLog(job.db);
  if (log.length === 0) return;
  const rows = log.map(({ kind, country, series, surveyId, cause, by, at }) => {
    return { kind, country, series, survey_table: surveyId, cause, made_by: by, made_at: at.toISOString() };
  });
  const columns = Object.entries(COLUMNS).map(([name, comment]) => ({ name, type: "string" as const, comment }));
  await job.assertLease();
  await job.lake.writeSummary(restrictionsTable, columns, rows);
}

export async function readMirroredLog(lake: Lake): Promise<NewEntry[]> {
  const rows = await lake.readSummary(restrictionsTable, Object.keys(COLUMNS));
  return rows.map(([kind, country, series, surveyId, cause, by, at]) =>
    newEntry.parse({ kind, country, series, surveyId, cause, by, at }),
  );
}
