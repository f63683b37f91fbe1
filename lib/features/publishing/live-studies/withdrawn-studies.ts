import type { Change } from "@/lib/core/db/change";
import type { Tx } from "@/lib/core/db/client";
import { SUMMARY } from "@/lib/core/runs/queue";
import { auditPublication } from "@/lib/features/publishing/publication";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import type { Publication } from "@/lib/generated/prisma/client";

export type WithdrawnStudy = Pick<Publication, "name" | "subject" | "idno" | "destination">;

/** One for each idno that must stay empty: it was withdrawn, and nothing has been sent under it since. */
export async function withdrawnStudies(tx: Tx, destination: string): Promise<WithdrawnStudy[]> {
  const inUse = await tx.publication.findMany({ where: { ...MAY_BE_IN_CATALOG, destination }, select: { idno: true } });
  const idnos = new Set(inUse.map(({ idno }) => idno));
  const withdrawn = await tx.publication.findMany({
    where: { destination, status: "WITHDRAWN" },
    select: { name: true, subject: true, idno: true, destination: true },
    distinct: "idno",
    orderBy: { id: "desc" },
  });
  return withdrawn.filter(({ idno }) => !idnos.has(idno));
}

/** Every record that went out under its idno. That of an adopted study is unknown, and so is null. */
export async function sentRecords(tx: Tx, { idno, destination }: WithdrawnStudy): Promise<(string | null)[]> {
  const where = { idno, destination, sentAt: { not: null } };
  return (await tx.publication.findMany({ where, select: { record: true } })).map(({ record }) => record);
}

/** Opens the withdrawal again, in the name of whoever asked for it. False if the study has been sent anew meanwhile. */
export async function saveFoundAgain(
  change: Change,
  { idno, destination }: WithdrawnStudy,
  found: { idno: string; location: string },
): Promise<boolean> {
  const { tx } = change;
  if (await tx.publication.count({ where: { ...MAY_BE_IN_CATALOG, destination, idno } })) return false;
  const problem = `It was withdrawn, but the catalog has it again, as ${found.idno}.`;
  const [publication] = await tx.publication.updateManyAndReturn({
    where: { idno, destination, status: "WITHDRAWN" },
    data: { status: "WITHDRAWING", withdrawnAt: null, location: found.idno === idno ? found.location : null, problem },
  });
  if (!publication) return false;
  const summary = `found ${publication.name} in the catalog after its withdrawal, and asked for it to be withdrawn again`;
  auditPublication(change, publication, { type: "publication.drifted", summary, reason: problem });
  change.request({ job: "withdraw", subject: publication.subject });
  change.request(SUMMARY);
  return true;
}
