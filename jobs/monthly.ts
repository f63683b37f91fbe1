import { counted } from "@/lib/base/format";
import type { JobDefinition } from "@/lib/features/job";
import { draftReleases, draftSurveys } from "@/lib/features/publishing/monthly-drafts";
import { BRIEF } from "@/lib/features/publishing/publication";
import { requestPublishing } from "@/lib/features/publishing/sending/save-attempt";

/** Prepares drafts, and sends only what a signer marked to go with the monthly run. */
export const monthlyJob: JobDefinition<"surveys" | "releases"> = {
  run: (job, subject) =>
    job.change(async (change) => {
      const { destination } = job.catalog;
      const marked = await change.tx.publication.findMany({
        where: {
          destination: destination.id,
          status: "SIGNED_OFF",
          withMonthlyRun: true,
          versionId: subject === "releases" ? null : { not: null },
        },
        select: BRIEF,
        orderBy: { id: "asc" },
      });
      await requestPublishing(change, marked, destination);
      const drafts = await (subject === "releases" ? draftReleases : draftSurveys)(change, destination.id);
      return {
        text: `Started ${counted(drafts, "draft")}, and began to publish ${counted(marked.length, "signed publication")}.`,
        failures: 0,
      };
    }),
};
