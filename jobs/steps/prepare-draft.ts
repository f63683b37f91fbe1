import { explain, hasErrorCode } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import { DRAFT_BLOCKED, makeBundle } from "@/lib/publication/bundle";
import { planPublication } from "@/lib/publication/plan";
import { recordDraft, type Prepared } from "@/lib/publication/record-draft";
import type { Job } from "../job";

/** Makes a publication's bundle from the library as it is now, and stores it. With a folder, the files are kept there. */
export async function prepareDraft(
  job: Job,
  publication: Publication,
  folder: string | null,
): Promise<Prepared & { unchanged: boolean }> {
  const plan = await planPublication(job.db, publication);
  const options = { destination: publication.destination, folder, onFile: job.step("Finish and hash the files") };
  const prepared = await makeBundle(job.library, plan, options).then(
    (bundle): Prepared => ({ bundle }),
    (error: unknown): Prepared => {
      if (hasErrorCode(error, DRAFT_BLOCKED)) return { problem: explain(error), filesToken: plan.source.filesToken };
      throw error;
    },
  );
  return { ...prepared, unchanged: await job.change((change) => recordDraft(change, publication, prepared)) };
}
