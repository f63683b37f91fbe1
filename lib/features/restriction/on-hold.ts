import { refusal } from "@/lib/base/errors";
import type { Tx } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";

export const ON_HOLD = {
  problem: "The database was restored, so nothing goes out until its restrictions have been checked.",
  nextStep: 'An approver confirms the restore from the inbox, or with "gld-curator confirm-restore".',
};

/** A restore can have lost restrictions, so nothing goes out until a person has checked them. */
export async function assertNotOnHold(tx: Tx): Promise<void> {
  if (await readSetting(tx, "hold")) throw refusal("RESTORE_NOT_CONFIRMED", ON_HOLD.problem, ON_HOLD.nextStep);
}
