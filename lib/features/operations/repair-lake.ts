import { explain, hasErrorCode, isDiskFull } from "@/lib/base/errors";
import { pinOf } from "@/lib/core/surveys/revision-identity";
import { stacks } from "@/lib/core/surveys/stacks";
import type { RevisionState } from "@/lib/core/surveys/survey-state";
import type { Job } from "@/lib/features/job";
import { openRelease } from "@/lib/features/publishing/releases/releases";
import { holdsRevision } from "@/lib/features/stacking/verify-lake";
import { loadSurveys, type LoadedSurvey, type LoadedVersion } from "@/lib/features/surveys/load-surveys";

// The daily job repairs what verify, an export or a stack job found damaged. It does not look for damage itself.

type Damaged = { survey: LoadedSurvey; version: LoadedVersion; revision: RevisionState };

async function loadDamaged({ db, lake }: Job): Promise<Damaged[]> {
  const known = await db.revision.findMany({ select: { id: true } });
  const labels = new Set(await lake.damagedAmong(known.map(({ id }) => id)));
  if (labels.size === 0) return [];
  return (await loadSurveys(db)).flatMap((survey) =>
    survey.versions.flatMap((version) =>
      version.revisions
        .filter(({ id, isLost }) => labels.has(id) && !isLost)
        .map((revision) => ({ survey, version, revision })),
    ),
  );
}

/** Before ingesting. Reading the same data file again keeps its approval. */
export async function reloadDamagedTables(job: Job): Promise<void> {
  const ids: string[] = [];
  for (const { survey, version, revision } of await loadDamaged(job)) {
    if (version.current?.id !== revision.id) continue;
    if (!holdsRevision((await job.lake.describeTable(survey.id)).versions, revision)) ids.push(version.id);
  }
  if (ids.length > 0)
    await job.change(({ tx }) => tx.version.updateMany({ where: { id: { in: ids } }, data: { redo: "ingest" } }));
}

/** After ingesting, and before the stack jobs. Returns how many revisions in use are still damaged. */
export async function repairLake(job: Job): Promise<number> {
  const damaged = await loadDamaged(job);
  if (damaged.length === 0) return 0;
  const advance = job.step("Repair damaged files", damaged.length);
  let failures = 0;
  for (const { survey, version, revision } of damaged) {
    try {
      await job.assertLease();
      await job.lake.repair(pinOf(survey, revision));
      job.log("info", version.name, "Its damaged files were repaired.");
    } catch (error) {
      if (hasErrorCode(error, "LEASE_LOST") || isDiskFull(error)) throw error;
      const isInUse = revision.decided || version.current?.id === revision.id;
      job.log(isInUse ? "error" : "warning", version.name, `It could not be repaired. ${explain(error)}`);
      if (isInUse) failures++;
    }
    advance();
  }

  // A draft's damaged parts have been removed, and its job makes them again.
  for (const subject of stacks) {
    if ((await openRelease(job.db, subject, job.catalog.destination.id))?.publication.digest)
      await job.change(async (change) => change.request({ job: "release", subject }));
  }
  return failures;
}
