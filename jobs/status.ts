import { counted } from "@/lib/base/format";
import { writeSetting } from "@/lib/core/db/settings";
import type { JobDefinition } from "@/lib/features/job";
import { tryConnections } from "@/lib/features/operations/try-connections";

/** Stores what it finds for the Status page. That page explains a failed check, so it is no inbox item. */
export const statusJob: JobDefinition<"connections" | "teams"> = {
  async run(job, subject) {
    job.step("Try each connection");
    const checks = await tryConnections(job, { postToTeams: subject === "teams" });
    await job.change(({ tx, now }) =>
      writeSetting(tx, "status", { at: now.toISOString(), worker: job.worker, checks }),
    );
    const failed = checks.filter(({ result }) => result === "failed");
    for (const { connection, title, detail } of failed) job.log("warning", connection, `${title}: ${detail}`);
    const failures = failed.length;
    return { text: failures > 0 ? `${counted(failures, "check")} failed.` : "No check failed.", failures };
  },
};
