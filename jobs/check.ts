import { DEPOSIT_FOLDER } from "@/lib/catalog/destination";
import { explain, hasErrorCode } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import { studyOf } from "@/lib/publication/publication";
import { recordCheck, WATCHED } from "@/lib/publication/record-check";
import { counted, formatNumber } from "@/lib/text/format";
import type { Job, JobDefinition, Outcome } from "./job";

const MAX_UNREAD = 10;
const GONE = "The study is no longer in the catalog.";

async function differencesOf(
  { catalog, db }: Job,
  publication: Publication,
  look: "quick" | "full",
): Promise<string[]> {
  const study = studyOf(publication);
  if (study) return (await catalog.readBack(study, look))?.differences ?? [GONE];

  // Of an adopted study we know only that it should be live. The predecessor's were never in a deposit folder.
  if (catalog.destination === DEPOSIT_FOLDER && publication.location === null) return [];
  const found = await catalog.lookUp(publication.idno);
  if (!found?.isLive) return ["It is on record as published, but the catalog does not show it."];
  if (found.location !== publication.location)
    await db.publication.updateMany({ where: { id: publication.id, ...WATCHED }, data: { location: found.location } });
  return [];
}

/** Holds the catalog against what we published: one subject's study in full, or with none named a quick look at each. */
export async function checkStudies(job: Job, subject?: string): Promise<Outcome> {
  const where = { ...WATCHED, subject, destination: job.catalog.destination.id };
  const watched = await job.db.publication.findMany({ where, select: { id: true }, orderBy: { id: "asc" } });
  const advance = job.step("Read the studies back", watched.length);
  const tally = { differing: 0, unread: 0 };
  for (const { id } of watched) {
    const publication = await job.db.publication.findUniqueOrThrow({ where: { id } });
    try {
      // A quick look cannot clear what a full one found.
      const differences = await differencesOf(job, publication, subject || publication.hasDrifted ? "full" : "quick");
      if (differences.length > 0) {
        job.log("warning", publication.idno, differences.join(" "));
        tally.differing++;
      }
      if (differences.length > 0 || publication.hasDrifted)
        await job.change((change) => recordCheck(change, id, differences));
    } catch (error) {
      // One study must not hide the rest, but a catalog that is down is not asked for each of them.
      if (hasErrorCode(error, "LEASE_LOST") || ++tally.unread > MAX_UNREAD || watched.length === 1) throw error;
      job.log("error", publication.idno, explain(error));
    }
    advance();
  }
  const found = [
    tally.differing > 0 && `${formatNumber(tally.differing)} no longer as sent`,
    tally.unread > 0 && `${formatNumber(tally.unread)} could not be read`,
  ];
  const text = `${counted(watched.length, "study", "studies")}: ${found.filter(Boolean).join(", ") || "all as sent"}.`;
  return { text, failures: tally.unread };
}

/** Each study that differs becomes an inbox item of its own. */
export const checkJob: JobDefinition<"catalog"> = { run: (job) => checkStudies(job) };
