import { z } from "zod";
import { acceptAnyFolder } from "@/lib/catalog/deposit-place";
import { DEPOSIT_FOLDER, notebookOwnerOf } from "@/lib/catalog/destination";
import { openNotebook } from "@/lib/db/notebook";
import { refusal } from "@/lib/errors/curator-error";
import { defineCommand, requiredReason } from "./command";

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
