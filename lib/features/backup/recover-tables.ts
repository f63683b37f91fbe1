import { counted } from "@/lib/base/format";
import { belongsIn, stacks } from "@/lib/core/surveys/stacks";
import { ingestSurveys } from "@/lib/features/ingestion/ingest-surveys";
import type { Job } from "@/lib/features/job";
import type { Copy } from "@/lib/features/restriction/causes";
import { holdsRevision } from "@/lib/features/stacking/verify-lake";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";

/** After a restore whose lake is older than the backup, or was lost: ingests again what it can, and marks the rest as lost. */
export async function recoverTables(job: Job): Promise<void> {
  const lacking = await findLacking(job);
  if (lacking.length === 0) return;
  await markLost(job, lacking.filter(hasNoFile));
  const ids = lacking.filter((copy) => !hasNoFile(copy)).map(({ version }) => version.id);
  await job.change(({ tx }) => tx.version.updateMany({ where: { id: { in: ids } }, data: { redo: "ingest" } }));
  await ingestSurveys(job);
  // Only now is it known which files have been replaced. One that merely failed to load is the daily job's to report.
  await markLost(job, (await findLacking(job)).filter(hasNoFile));
}

const hasNoFile = ({ version, revision }: Copy): boolean => version.missing || version.current !== revision;

/** One whose rows are still in its stacks stays there. */
async function markLost(job: Job, lost: Copy[]): Promise<void> {
  if (lost.length === 0) return;
  const held = { all: await job.lake.stackContents("all"), ouo: await job.lake.stackContents("ouo") };
  const isStacked = ({ survey, revision }: Copy): boolean =>
    stacks.every(
      (stack) =>
        !belongsIn(stack, survey, revision) ||
        held[stack].some(({ label, isPresent }) => label === revision.id && isPresent),
    );

  await job.change(async (change) => {
    for (const copy of lost) {
      const { survey, version, revision } = copy;
      const decided = revision.decided && isStacked(copy);
      await change.tx.revision.updateMany({ where: { id: revision.id }, data: { isLost: true, decided } });
      change.audit({
        type: "version.lost",
        subject: version.name,
        surveyId: survey.id,
        summary: `found that neither the lake nor the library has a data file of ${version.name}, with ${counted(revision.rows, "row")}`,
        reason: revision.decided && !decided ? `It was stacked, so ${survey.slotId} needs a new decision.` : null,
        details: { revisionId: revision.id },
      });
    }
  });
}

/** The revisions that their survey tables do not hold where the database says. */
async function findLacking(job: Job): Promise<Copy[]> {
  const surveys = await loadSurveys(job.db);
  const advance = job.step("Check the survey tables", surveys.length);
  const lacking: Copy[] = [];
  for (const survey of surveys) {
    const { versions: held } = await job.lake.describeTable(survey.id);
    for (const version of survey.versions)
      for (const revision of version.revisions)
        if (!revision.isLost && !holdsRevision(held, revision)) lacking.push({ survey, version, revision });
    advance();
  }
  return lacking;
}
