import { z } from "zod";
import { defineCommand } from "@/lib/core/command";

/** Only a worker can reach the library and the lake, so the Status page asks for a job. */
export const checkConnections = defineCommand({
  role: "admin",
  input: z.object({ postToTeams: z.boolean() }),
  async apply(change, { postToTeams }) {
    change.request({ job: "status", subject: postToTeams ? "teams" : "connections" });
    const summary = `started a check of the connections${postToTeams ? ", with a test message to Teams" : ""}`;
    change.record({ type: "job.requested", subject: "connections", summary });
  },
});
