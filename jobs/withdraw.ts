import type { JobDefinition } from "@/lib/features/job";
import { haltAbandoned, withdrawDue } from "@/lib/features/publishing/sending/withdraw-study";

export const withdrawJob: JobDefinition<string> = {
  async run(job, subject) {
    const done = [...(await withdrawDue(job, subject)), ...(await haltAbandoned(job, subject))];
    return { text: done.join(" ") || "Nothing to withdraw.", failures: 0 };
  },

  // It stays due.
  async giveUp({ tx }, subject, problem) {
    await tx.publication.updateMany({ where: { subject, status: "WITHDRAWING" }, data: { problem } });
  },
};
