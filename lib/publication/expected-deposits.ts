import { DEPOSIT_FOLDER } from "@/lib/catalog/destination";
import type { Tx } from "@/lib/db/client";
import { MAY_BE_IN_CATALOG } from "./exposure";
import { adoptedForDeposit } from "./predecessor";

/** The studies that were seen in the deposit folder and not seen to go. With none, those that may have reached it. */
export async function expectedDeposits(tx: Tx): Promise<string[]> {
  const sent = await tx.publication.findMany({
    where: { ...MAY_BE_IN_CATALOG, destination: DEPOSIT_FOLDER.id, NOT: await adoptedForDeposit(tx) },
    select: { idno: true, location: true },
  });
  const seen = sent.filter(({ location }) => location !== null);
  return [...new Set((seen.length > 0 ? seen : sent).map(({ idno }) => idno))];
}
