import { z } from "zod";
import { defineCommand, requiredReason } from "@/lib/commands/command";
import { readSetting, writeSetting } from "@/lib/db/settings";
import { refusal } from "@/lib/errors/curator-error";
import { formatTime } from "@/lib/text/format";

/** A person's word that the log of restrictions is whole again. It ends the hold. */
export const confirmRestore = defineCommand({
  role: "approver",
  input: z.object({ reason: requiredReason }),
  async apply(change, { reason }) {
    const hold = await readSetting(change.tx, "hold");
    if (!hold) throw refusal("NOT_ON_HOLD", "No restore is waiting to be confirmed.", "Nothing was changed.");
    await writeSetting(change.tx, "hold", null);
    const summary = `confirmed the restrictions after the restore of the backup of ${formatTime(new Date(hold.madeAt))}`;
    change.record({ type: "restore.confirmed", subject: "database", summary, reason });
    change.request({ job: "stack", subject: "ouo" });
  },
});
