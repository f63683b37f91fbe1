import { settle } from "@/lib/commands/settle";
import type { Change } from "@/lib/db/change";
import { MANY, vacuum } from "@/lib/db/client";
import { SUMMARY } from "@/lib/db/queue";
import { resumePublications } from "@/lib/publication/resume";
import { stacks } from "@/lib/rules/stack-content";
import { counted, formatNumber } from "@/lib/text/format";
import type { JobDefinition } from "./job";
import { ingestSurveys } from "./steps/ingest-surveys";
import { mendLake, reloadDamagedTables } from "./steps/mend-lake";
import { readTableOfCountries } from "./steps/read-country-names";
import { readLibrary } from "./steps/read-library";

/** These follow decisions, not the library, so they run even when it is out of reach. */
async function requestChecks(change: Change): Promise<void> {
  for (const subject of stacks) change.request({ job: "stack", subject });
  if (await change.tx.publication.findFirst({ where: { sentAt: { not: null } }, select: { id: true } }))
    change.request({ job: "check", subject: "catalog" });
}

async function surveysWithDrafts({ tx }: Change): Promise<string[]> {
  const where = { publications: { some: { open: true } } };
  return (await tx.version.findMany({ where, select: { surveyId: true } })).map(({ surveyId }) => surveyId);
}

/** The daily job: from the library to the survey tables, and then the stacks are asked to follow. */
export const syncJob: JobDefinition<"library"> = {
  async run(job) {
    const library = await readLibrary(job);
    await reloadDamagedTables(job);
    const { ingested, failed } = await ingestSurveys(job);
    const unmended = await mendLake(job);

    job.step("Apply the rules");
    await job.lake.removeStrayFiles();
    const hasNames = await readTableOfCountries(job);
    await job.change(async (change) => {
      // Each change settles what it touches. That leaves a new release's rules, and drafts whose job has failed.
      await settle(change, job.done.settledAll ? await surveysWithDrafts(change) : "all");
      await requestChecks(change);
      await resumePublications(change, job.catalog.destination);
      change.request(SUMMARY);
    });
    job.done.settledAll = true;
    if (ingested > MANY) await vacuum(job.db);

    const failures = failed + unmended + library.failed + (hasNames ? 0 : 1);
    const counts: [number, string][] = [
      [library.arrived, "new"],
      [library.changed, "changed"],
      [ingested, "ingested"],
      [failures, "failed"],
      [library.missing, "missing"],
    ];
    const news = counts.filter(([count]) => count > 0).map(([count, what]) => `${formatNumber(count)} ${what}`);
    const strays = library.strays > 0 ? ` ${counted(library.strays, "folder")} passed over.` : "";
    const hint = library.versions === 0 ? " Check that the library is the folder of surveys." : "";
    return {
      text: `${counted(library.versions, "version")}: ${news.join(", ") || "nothing changed"}.${strays}${hint}`,
      failures,
    };
  },

  giveUp: requestChecks,
};
