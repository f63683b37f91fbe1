import { writeSetting } from "@/lib/db/settings";
import { counted } from "@/lib/text/format";
import type { JobDefinition } from "./job";
import { tryConnections } from "./try-connections";

/** Stores what it finds for the Status page. A connection that fails is a finding, not a failure of this job. */
export const statusJob: JobDefinition<"connections" | "teams"> = {
  async run(job, subject) {
    job.step("Try each connection");
    const checks = await tryConnections(job, { postToTeams: subject === "teams" });
    await job.change(({ tx, now }) =>
      writeSetting(tx, "status", { at: now.toISOString(), worker: job.worker, checks }),
    );
    const failed = checks.filter(({ result }) => result === "failed").length;
    return { text: failed > 0 ? `${counted(failed, "check")} failed.` : "No check failed.", failures: 0 };
  },
};
