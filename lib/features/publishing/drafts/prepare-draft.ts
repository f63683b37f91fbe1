import { explain, hasErrorCode } from "@/lib/base/errors";
import type { Job } from "@/lib/features/job";
import type { VersionPublication } from "@/lib/features/publishing/publication";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { DRAFT_BLOCKED, makeBundle } from "./bundle";
import { planPublication } from "./plan-draft";
import { saveDraft, type Prepared } from "./save-draft";

/** Makes a publication's bundle from the library as it is now, and stores it. With a folder, the files are kept there. */
export async function prepareDraft(
  job: Job,
  publication: VersionPublication,
  folder: string | null,
): Promise<Prepared & { unchanged: boolean }> {
  const plan = await planPublication(job.db, publication);
  const revision = await job.db.revision.findUniqueOrThrow({ where: { id: publication.revisionId } });
  const profile = await loadProfile(job.db, revision);
  const options = { destination: publication.destination, folder, onFile: job.step("Finish and hash the files") };
  const prepared = await makeBundle(job.library, plan, profile, options).then(
    (bundle): Prepared => ({ bundle }),
    (error: unknown): Prepared => {
      if (hasErrorCode(error, DRAFT_BLOCKED)) return { problem: explain(error), filesToken: plan.source.filesToken };
      throw error;
    },
  );
  return { ...prepared, unchanged: await job.change((change) => saveDraft(change, publication, prepared)) };
}
