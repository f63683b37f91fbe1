import { recordLost } from "@/lib/publication/record-sending";
import type { Job } from "../job";

/** Stops calling a study confirmed once the catalog no longer has it. With no version given, checks them all. */
export async function checkStudies(job: Job, versionId?: string): Promise<void> {
  const where = { versionId, destination: job.catalog.destination.id, status: "PUBLISHED" } as const;
  for (const { id, idno } of await job.db.publication.findMany({ where, select: { id: true, idno: true } })) {
    if (await job.catalog.holds(idno)) continue;
    job.log("warning", idno, "It is no longer in the catalog.");
    await job.change(async (change) =>
      recordLost(change, await change.tx.publication.findUniqueOrThrow({ where: { id } })),
    );
  }
}
