import type { Catalog, Errand, Withdrawal } from "@/lib/adapters/catalog/catalog";
import { CuratorError } from "@/lib/base/errors";

/** Withdraws what one idno holds, and does not take the catalog's word for it. */
export async function removeStudy(catalog: Catalog, idno: string, errand: Errand): Promise<Withdrawal> {
  const withdrawal = await catalog.withdraw(idno, errand);
  if (withdrawal !== "removed" || !(await catalog.lookUp(idno))) return withdrawal;
  const message = `The catalog still has ${idno}.`;
  throw new CuratorError("NOT_WITHDRAWN", { message, nextStep: "Withdraw it again.", transient: true });
}
