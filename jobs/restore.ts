import { findArrived, findSendings } from "@/lib/commands/restoring/find-sendings";
import { keepDeparted } from "@/lib/commands/restoring/keep-departed";
import { readMirror } from "@/lib/commands/restoring/mirror";
import { recordRestore } from "@/lib/commands/restoring/record-restore";
import { respell } from "@/lib/commands/restoring/respell";
import { loadSurveys } from "@/lib/db/load-surveys";
import { SYNC } from "@/lib/db/queue";
import { readSetting } from "@/lib/db/settings";
import type { JobDefinition } from "./job";
import { readMirroredLog } from "./steps/mirror-restrictions";
import { readLibrary } from "./steps/read-library";
import { recoverTables } from "./steps/recover-tables";

/** Compares a backup that has just been loaded with the library, the lake and the catalog, which have all moved on. */
export const restoreJob: JobDefinition<"database"> = {
  async run(job) {
    const { db, lake, catalog } = job;
    const restore = await readSetting(db, "restore");
    if (!restore) return { text: "No restore is under way.", failures: 0 };

    // A survey that came after the backup may have been restricted or published too. Any number may have gone.
    await readLibrary(job, Infinity);
    const [mirrored, mirroredLog] = [await readMirror(lake), await readMirroredLog(lake)];
    await job.change((change) => keepDeparted(change, [...mirrored.values(), ...restore.traces.versions]));
    await recoverTables(job);

    job.step("Ask the catalog what was sent since");
    const surveys = await loadSurveys(db);
    const { mirror, sent } = respell({ mirror: mirrored, sent: restore.traces.sent }, surveys);
    const sendings = await findSendings({ db, catalog, surveys, mirror }, sent);
    const arrivedIds = await findArrived(db, catalog);

    const text = await job.change((change) => {
      // The stack may hold rows that the backup never approved, and they do not wait for the daily job.
      change.request({ job: "stack", subject: "ouo" });
      change.request(SYNC);
      const destination = catalog.destination.id;
      return recordRestore(change, restore, { surveys, mirroredLog, sendings, arrivedIds, destination });
    });
    return { text, failures: 0 };
  },
};
