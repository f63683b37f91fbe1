import type { Catalog, Errand, Withdrawal } from "@/lib/adapters/catalog/catalog";
import { CuratorError } from "@/lib/base/errors";

export type FoundStudy = { idno: string; location: string; isLive: boolean };

/** Whatever the catalog has under these idnos, in their order. */
export async function findStudies(catalog: Catalog, idnos: readonly string[]): Promise<FoundStudy[]> {
  const studies: FoundStudy[] = [];
  for (const idno of idnos) {
    const found = await catalog.lookUp(idno);
    if (found) studies.push({ idno, ...found });
  }
  return studies;
}

/** Withdraws what one idno holds, and checks that it is gone. */
export async function removeStudy(catalog: Catalog, idno: string, errand: Errand): Promise<Withdrawal> {
  const withdrawal = await catalog.withdraw(idno, errand);
  if (withdrawal !== "removed" || !(await catalog.lookUp(idno))) return withdrawal;
  const message = `The catalog still has ${idno}.`;
  throw new CuratorError("NOT_WITHDRAWN", { message, nextStep: "Withdraw it again.", transient: true });
}
