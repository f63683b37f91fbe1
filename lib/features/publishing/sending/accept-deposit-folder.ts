import { z } from "zod";
import { acceptAnyFolder } from "@/lib/adapters/catalog/deposit-place";
import { refusal } from "@/lib/base/errors";
import { defineCommand, requiredReason } from "@/lib/core/command";
import { openNotebook } from "@/lib/core/db/notebook";
import { DEPOSIT_FOLDER, notebookOwnerOf } from "@/lib/core/settings/destination";

/** Only a person can know that a folder which is out of reach will never come back. */
export const acceptDepositFolder = defineCommand({
  role: "admin",
  input: z.object({ reason: requiredReason }),
  async apply(change, { reason }, { destination }) {
    if (destination.id !== DEPOSIT_FOLDER.id) {
      const message = `Publications go to the ${destination.name}, not to the deposit folder.`;
      throw refusal("OTHER_DESTINATION", message, "Unset GLD_EDITOR_URL and its group first.");
    }
    await acceptAnyFolder(openNotebook(change.tx, notebookOwnerOf(destination)));
    const summary = "accepted the deposit folder as it is now, and gave up the deposits that it lacks";
    change.record({ type: "setting.changed", subject: "deposit folder", summary, reason });
    change.request({ job: "check", subject: "catalog" });
  },
});
