import { join } from "node:path";
import { withScratch } from "@/lib/base/disk";
import type { JobDefinition } from "@/lib/features/job";
import { checkStudies } from "@/lib/features/publishing/live-studies/check-studies";
import { studyOf } from "@/lib/features/publishing/publication";
import { gatherRelease, gatherVersion } from "@/lib/features/publishing/sending/gather-files";
import { saveFailure } from "@/lib/features/publishing/sending/save-attempt";
import { assertNotCancelled, noteIfTaken, send } from "@/lib/features/publishing/sending/send-study";
import { withdrawDue } from "@/lib/features/publishing/sending/withdraw-study";
import { assertLogIsWhole } from "@/lib/features/restriction/mirror";

/** Sends the signed publication of a version or a release, and reads it back. */
export const publishJob: JobDefinition<string> = {
  async run(job, subject) {
    // A withdrawal that ran later would take the new study with it.
    const done = await withdrawDue(job, subject);
    const { id: destination, doneWord } = job.catalog.destination;
    const publication = await job.db.publication.findFirst({ where: { subject, destination, status: "PUBLISHING" } });
    const study = publication && studyOf(publication);
    if (!study) {
      await assertNotCancelled(job, subject);
      return checkStudies(job, subject);
    }

    await assertLogIsWhole(job);
    await withScratch(join(job.scratchDir, "sending-"), async (folder) => {
      const gather = publication.versionId ? gatherVersion : gatherRelease;
      const withLocalCopy = await gather(job, publication, study, folder);
      await send(job, publication, study, withLocalCopy).catch((error: unknown) =>
        noteIfTaken(job, publication, error),
      );
    });
    return { text: [...done, `${doneWord} ${study.idno}.`].join(" "), failures: 0 };
  },

  giveUp: saveFailure,
};
