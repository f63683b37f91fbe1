import type { Change } from "@/lib/core/db/change";
import { auditPublication } from "@/lib/features/publishing/publication";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import type { LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import { asAdopted, displace } from "@/lib/features/takeover/adoption";
import type { Prisma } from "@/lib/generated/prisma/client";
import type { LaterStudy } from "./find-later-studies";

type Columns = Prisma.PublicationUncheckedCreateInput;

/** Saves a later study as a takeover would: its record and files are known only to the catalog. */
export async function adoptStudy(
  change: Change,
  study: LaterStudy,
  destination: string,
  surveys: readonly LoadedSurvey[],
): Promise<void> {
  const { name, idno, classification, found } = study;
  const publication = await change.tx.publication.create({
    data: {
      ...asAdopted(change, destination),
      ...stateOf(change, study),
      ...(await subjectOf(change, study, destination, surveys)),
      name,
      idno,
      classification,
    },
  });
  const state = found === "out of reach" ? "may still be" : found ? "is still" : "is no longer";
  const summary = `found that ${name} was sent after the backup, and ${state} in the catalog`;
  auditPublication(change, publication, { type: "publication.adopted", summary });
}

function stateOf({ by, now }: Change, { found, wasConfirmed }: LaterStudy): Partial<Columns> {
  if (!found)
    return {
      status: "WITHDRAWN",
      withdrawnBy: by,
      withdrawnAt: now,
      withdrawReason: "It was gone from the catalog after a restore.",
    };
  if (found === "out of reach")
    return {
      status: "FAILED",
      problem:
        "It may have been deposited after the backup, and the deposit folder could not be reached during the restore. Withdraw it, or prepare a new draft.",
    };
  if (found.isLive && wasConfirmed) return { location: found.location };
  const problem =
    "It was found in the catalog after a restore, and nothing shows that it was checked after it was sent. Withdraw it, or prepare a new draft.";
  return { status: "FAILED", problem };
}

async function subjectOf(
  change: Change,
  study: LaterStudy,
  destination: string,
  surveys: readonly LoadedSurvey[],
): Promise<Pick<Columns, "subject"> & Partial<Columns>> {
  if ("version" in study) {
    const versionId = study.version.id;
    const last = await change.tx.publication.findFirst({ where: { versionId, destination }, orderBy: { id: "desc" } });
    const choices = await displace(change, last, "It was sent after the backup that has been restored.");
    await change.tx.publication.updateMany({
      where: { destination, idno: study.idno, ...MAY_BE_IN_CATALOG },
      data: { status: "REPLACED", hasDrifted: false, problem: null },
    });
    return { subject: versionId, versionId, choices };
  }
  const entries = surveys.flatMap(({ id, slotId, versions }) =>
    versions.flatMap(({ name }) => (study.mightHold.has(name) ? { version: name, slot: slotId, surveyId: id } : [])),
  );
  return {
    subject: study.name,
    release: { create: { ...study.release, entries: { createMany: { data: entries } } } },
  };
}
