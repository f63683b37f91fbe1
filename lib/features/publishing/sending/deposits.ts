import { z } from "zod";
import { acceptAnyFolder } from "@/lib/adapters/catalog/deposit-place";
import { refusal } from "@/lib/base/errors";
import { defineCommand, requiredReason } from "@/lib/core/command";
import { openAdapterState } from "@/lib/core/db/adapter-state";
import type { Tx } from "@/lib/core/db/client";
import { DEPOSIT_FOLDER, stateOwnerOf } from "@/lib/core/settings/destination";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import { adoptedForDeposit } from "./predecessor";

/** Only a person can know that a folder which is out of reach will never come back. */
export const acceptDepositFolder = defineCommand({
  role: "admin",
  input: z.object({ reason: requiredReason }),
  async apply(change, { reason }, { destination }) {
    if (destination.id !== DEPOSIT_FOLDER.id) {
      const message = `Publications go to the ${destination.name}, not to the deposit folder.`;
      throw refusal("OTHER_DESTINATION", message, "Unset GLD_EDITOR_URL and its group first.");
    }
    await acceptAnyFolder(openAdapterState(change.tx, stateOwnerOf(destination)));
    const summary = "accepted the deposit folder as it is now, and gave up the deposits that it lacks";
    change.audit({ type: "setting.changed", subject: "deposit folder", summary, reason });
    change.request({ job: "check", subject: "catalog" });
  },
});

/** The studies that were seen in the deposit folder and not seen to go. With none, those that may have reached it. */
export async function expectedDeposits(tx: Tx): Promise<string[]> {
  const sent = await tx.publication.findMany({
    where: { ...MAY_BE_IN_CATALOG, destination: DEPOSIT_FOLDER.id, NOT: await adoptedForDeposit(tx) },
    select: { idno: true, location: true },
  });
  const seen = sent.filter(({ location }) => location !== null);
  return [...new Set((seen.length > 0 ? seen : sent).map(({ idno }) => idno))];
}
