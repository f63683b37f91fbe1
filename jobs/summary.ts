import { counted } from "@/lib/base/format";
import type { Job, JobDefinition } from "@/lib/features/job";
import { makeSummaryTables, stampOfSources } from "@/lib/features/operations/summary-tables";

/** Whether the lake still has what this process last wrote, from a database that has not changed since. */
async function isUpToDate({ lake, done: { summary } }: Job, stamp: string): Promise<boolean> {
  if (summary?.stamp !== stamp) return false;
  for (const [table, rows] of summary.rows) if ((await lake.readSummary(table, ["year"])).length !== rows) return false;
  return true;
}

/** Rewrites the lake's read-only copies of the database. A table that would not change gets no commit. */
export const summaryJob: JobDefinition<"lake"> = {
  async run(job) {
    job.step("Write the summary tables");
    // Taken first, so that a change made meanwhile is not counted as written.
    const stamp = await stampOfSources(job.db);
    if (!(await isUpToDate(job, stamp))) {
      const written = new Map<string, number>();
      for await (const { table, columns, rows } of makeSummaryTables(job.db, job.catalog.destination.id)) {
        await job.assertLease();
        const version = await job.lake.writeSummary(table, columns, rows);
        written.set(table, rows.length);
        job.log("info", table, `Version ${version}, with ${counted(rows.length, "row")}.`);
      }
      job.done.summary = { stamp, rows: written };
    }
    return { text: "The three summary tables match the database.", failures: 0 };
  },
};
