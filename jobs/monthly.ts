import { counted } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { stacks } from "@/lib/core/surveys/stacks";
import type { JobDefinition } from "@/lib/features/job";
import { openDrafts } from "@/lib/features/publishing/drafts/open-drafts";
import { versionsDue } from "@/lib/features/publishing/drafts/versions-due";
import { BRIEF } from "@/lib/features/publishing/publication";
import { isChanged } from "@/lib/features/publishing/releases/manifest";
import { refreshRelease } from "@/lib/features/publishing/releases/refresh-release";
import { changesSince, lastRelease, openRelease, stackEntries } from "@/lib/features/publishing/releases/releases";
import { requestPublishing } from "@/lib/features/publishing/sending/save-attempt";
import { loadVersions } from "@/lib/features/surveys/find-version";

async function draftSurveys(change: Change, destination: string): Promise<number> {
  const ids = await versionsDue(change.tx, destination);
  await openDrafts(change, await loadVersions(change.tx, ids), destination);
  return ids.length;
}

/** A signed draft is left alone, and so is a stack that has not changed, even if its last release was withdrawn. */
async function draftReleases(change: Change, destination: string): Promise<number> {
  const { tx } = change;
  // Whoever starts this job by hand drafts the release, and so is not its second person.
  const run = await tx.run.findFirst({ where: { job: "monthly", subject: "releases", status: "RUNNING" } });
  const drafter = { ...change, by: run?.requestedBy ?? change.by };
  let drafts = 0;
  for (const stack of stacks) {
    const open = await openRelease(tx, stack, destination);
    const entries = await stackEntries(tx, stack);
    const since = open ?? (await lastRelease(tx, stack, destination));
    if (open?.publication.signedBy || entries.length === 0 || !isChanged(changesSince(since, entries))) continue;
    await refreshRelease(drafter, stack, destination);
    drafts++;
  }
  return drafts;
}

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
        text: `Started ${counted(drafts, "draft")}, and the sending of ${counted(marked.length, "signed publication")}.`,
        failures: 0,
      };
    }),
};
