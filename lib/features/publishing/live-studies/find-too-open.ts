import type { Job } from "@/lib/features/job";
import { auditPublication, BRIEF } from "@/lib/features/publishing/publication";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import { whyTooOpen } from "./too-open";

const STUDIES_IN_MEMORY = 50;

/** Judges each study once, and stores the answer so that the inbox reads no dictionary. What was sent never changes. */
export async function findTooOpen(job: Job): Promise<void> {
  // Until a study has gone, its dictionary is needed to read it back.
  await job.change(
    ({ tx }) => tx.$executeRaw`
      UPDATE "Publication" SET dictionary = NULL
      WHERE "isTooOpen" AND status IN ('WITHDRAWN', 'REPLACED') AND dictionary IS NOT NULL`,
  );
  for (;;) {
    const studies = await job.db.publication.findMany({
      where: { ...MAY_BE_IN_CATALOG, isTooOpen: null, digest: { not: null } },
      select: { ...BRIEF, choices: true, files: true, dictionary: true },
      take: STUDIES_IN_MEMORY,
    });
    if (studies.length === 0) return;
    const found = studies.flatMap((study) => {
      const reason = whyTooOpen(study).join(" ");
      return reason ? { study, reason } : [];
    });

    await job.change(async (change) => {
      // As SQL, since Prisma would give each a new time of its last change.
      await change.tx.$executeRaw`
        UPDATE "Publication" SET "isTooOpen" = (id = ANY(${found.map(({ study }) => study.id)}::int[]))
        WHERE id = ANY(${studies.map(({ id }) => id)}::int[])`;
      for (const { study, reason } of found) {
        const summary = `found that ${study.name} shows too much`;
        auditPublication(change, study, { type: "publication.too-open", summary, reason });
      }
    });
  }
}
