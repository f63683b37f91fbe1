import type { Tx } from "@/lib/core/db/client";
import { DEPOSIT_FOLDER } from "@/lib/core/settings/destination";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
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
