import type { Tx } from "@/lib/core/db/client";
import { DEPOSIT_FOLDER } from "@/lib/core/settings/destination";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";

/** Each note's key is a subject that the predecessor published. That holds whichever catalog is connected. */
const OWNER = "predecessor";

/** Gives how many of them were not known before. */
export async function notePredecessors(tx: Tx, subjects: readonly string[]): Promise<number> {
  const data = subjects.map((key) => ({ owner: OWNER, key, value: "true" }));
  return (await tx.note.createMany({ data, skipDuplicates: true })).count;
}

export const isPredecessors = async (tx: Tx, subject: string): Promise<boolean> =>
  (await tx.note.count({ where: { owner: OWNER, key: subject } })) > 0;

/** Taken over before a catalog was connected. These were never in the deposit folder: they are in the real catalog. */
export async function adoptedForDeposit(tx: Tx): Promise<Prisma.PublicationWhereInput> {
  const subjects = (await tx.note.findMany({ where: { owner: OWNER }, select: { key: true } })).map(({ key }) => key);
  return { destination: DEPOSIT_FOLDER.id, isAdopted: true, location: null, subject: { in: subjects } };
}

type Named = Pick<Publication, "name" | "subject" | "idno" | "destination">;

/** Where else its study may be: the predecessor used `DDI_{name}_WB`, and later the name alone. */
export async function otherIdnos(tx: Tx, { name, subject, idno, destination }: Named): Promise<string[]> {
  if (destination === DEPOSIT_FOLDER.id) return [];
  // A folder that has been renamed since went out under its old name.
  const names = idno.includes(name) ? [name] : [name, idno.replace(/^DDI_(.+)_WB$/, "$1")];
  const forms = names.flatMap((one) => [`DDI_${one}_WB`, one]);
  const taken = await tx.publication.findMany({
    where: { ...MAY_BE_IN_CATALOG, destination, idno: { in: forms }, NOT: { subject, isAdopted: true } },
    select: { idno: true },
  });
  // NADA ignores case.
  const known = new Set([idno, ...taken.map((one) => one.idno)].map((one) => one.toUpperCase()));
  return forms.filter((form) => known.size < known.add(form.toUpperCase()).size);
}
