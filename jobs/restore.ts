import { findArrived, findSendings } from "@/lib/commands/restoring/find-sendings";
import { keepDeparted } from "@/lib/commands/restoring/keep-departed";
import { readMirror } from "@/lib/commands/restoring/mirror";
import { recordRestore } from "@/lib/commands/restoring/record-restore";
import { respell } from "@/lib/commands/restoring/respell";
import { loadSurveys, type LoadedSurvey } from "@/lib/db/load-surveys";
import { SYNC } from "@/lib/db/queue";
import { readSetting } from "@/lib/db/settings";
import { hasErrorCode } from "@/lib/errors/curator-error";
import type { Lake, StackRows } from "@/lib/lake/lake";
import { holdsRevision } from "@/lib/stacking/verify-lake";
import type { Job, JobDefinition } from "./job";
import { readLibrary } from "./steps/read-library";

/** Holds a backup that has just been loaded against the library, the lake and the catalog, which have all moved on. */
export const restoreJob: JobDefinition<"database"> = {
  async run(job) {
    const { db, lake, catalog } = job;
    const restore = await readSetting(db, "restore");
    if (!restore) return { text: "No restore is under way.", failures: 0 };

    // A survey that came after the backup may have been restricted or published too. Any number may have gone.
    await readLibrary(job, Infinity);
    const mirrored = await readMirror(lake);
    await job.change((change) => keepDeparted(change, [...mirrored.values(), ...restore.traces.versions]));
    const surveys = await loadSurveys(db);
    const { mirror, sent } = respell({ mirror: mirrored, sent: restore.traces.sent }, surveys);

    job.step("Read the Official Use stack");
    const stacked = await db.stackEntry.findMany({ where: { stack: "ouo" }, select: { revisionId: true } });
    const live = stacked.length > 0 && !restore.isLakeACopy ? await liveRows(lake) : [];
    const since = {
      isLakeACopy: restore.isLakeACopy,
      stackedThen: new Set(stacked.map(({ revisionId }) => revisionId)),
      stackedNow: new Set(live.map(({ label }) => label)),
      mirrored: mirror,
    };
    const lostVersionIds = await findLostVersions(job, surveys);

    job.step("Ask the catalog what was sent since");
    const sendings = await findSendings({ db, catalog, surveys, mirror }, sent);
    const arrivedIds = await findArrived(db, catalog);

    const text = await job.change((change) => {
      // The stack may hold rows that the backup never approved, and they do not wait for the daily job.
      change.request({ job: "stack", subject: "ouo" });
      change.request(SYNC);
      return recordRestore(change, restore, {
        surveys,
        since,
        sendings,
        arrivedIds,
        lostVersionIds,
        destination: catalog.destination.id,
      });
    });
    return { text, failures: 0 };
  },
};

/** A table that has been made anew since the backup vouches for nothing. An admin can adopt it afterwards. */
async function liveRows(lake: Lake): Promise<StackRows[]> {
  try {
    return (await lake.countStackRows("ouo")).live;
  } catch (error) {
    if (hasErrorCode(error, "TABLE_NOT_OURS", "STACK_NOT_TAKEN_OVER")) return [];
    throw error;
  }
}

/** Those whose data the lake does not hold where the backup says, as when the lake is older, or was lost as well. */
async function findLostVersions(job: Job, surveys: readonly LoadedSurvey[]): Promise<string[]> {
  const advance = job.step("Check the survey tables", surveys.length);
  const lost: string[] = [];
  for (const survey of surveys) {
    const { versions: held } = await job.lake.describeTable(survey.id);
    for (const { id, current } of survey.versions) if (current && !holdsRevision(held, current)) lost.push(id);
    advance();
  }
  return lost;
}
