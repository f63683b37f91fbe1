import type { Lake } from "@/lib/adapters/lake/lake";
import { restrictionsTable } from "@/lib/core/names/table-names";
import { newEntry, type NewEntry } from "@/lib/core/surveys/restriction-entry";
import type { Job } from "@/lib/features/job";
import { assertNotOnHold, beginHold } from "./hold";
import { readLog } from "./read-log";
import { missingFrom } from "./rules";

// The lake keeps a copy of the log, so that restrictions survive a database that is lost or rolled back.

const COLUMNS = {
  kind: "restriction, withholding, or the end of an earlier entry",
  country: "Country code",
  series: "The survey name, if it covers one series",
  survey_table: "The survey table, if it covers one survey",
  cause: "Why",
  made_by: "Who",
  made_at: "When, in UTC",
};

const ROLLED_BACK =
  "The lake's copy of the log has restrictions that the database did not have. The database has been rolled back to an earlier time.";

/** Updates the lake's copy. Returns true if the copy had entries that the database did not. */
export async function mirrorRestrictions(job: Job): Promise<boolean> {
  const [mirrored, log] = [await readMirroredLog(job.lake), await readLog(job.db)];
  if (await holdIfRolledBack(job, log, mirrored)) return true;
  const isAsMirrored = log.length === mirrored.length && missingFrom(mirrored, log).length === 0;
  if (!isAsMirrored) await writeMirror(job, log);
  return false;
}

/** Before anything is published. A process looks at the lake's copy once, since a rollback needs a new start. */
export async function assertLogIsWhole(job: Job): Promise<void> {
  if (!job.done.comparedLog) {
    const mirrored = await readMirroredLog(job.lake);
    await holdIfRolledBack(job, await readLog(job.db), mirrored);
    job.done.comparedLog = true;
  }
  await assertNotOnHold(job.db);
}

/** As after a database server's own recovery to an earlier time, which no command of ours takes part in. */
async function holdIfRolledBack(job: Job, log: NewEntry[], mirrored: NewEntry[]): Promise<boolean> {
  const [lost] = missingFrom(log, mirrored);
  if (!lost) return false;
  await job.change(async (change) => {
    await beginHold(change, mirrored, { madeAt: new Date(Number(lost.at) - 1).toISOString(), why: ROLLED_BACK });
    const summary = "found that the database has been rolled back";
    change.audit({ type: "database.restored", subject: "database", summary });
  });
  return true;
}

async function writeMirror(job: Job, log: NewEntry[]): Promise<void> {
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
