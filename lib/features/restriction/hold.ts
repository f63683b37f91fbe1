import { z } from "zod";
import { settle } from "@/lib/application/refresh";
import { refusal } from "@/lib/base/errors";
import { defineCommand, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { readSetting, writeSetting, type Setting } from "@/lib/core/db/settings";
import { readLog } from "./read-log";
import { missingFrom, type NewEntry } from "./rules";
import { setAside } from "./withhold";
import { appendToLog } from "./write-log";

type Hold = NonNullable<Setting<"hold">>;

/** For a database that has gone back in time. Adds what later logs have, and counts that. Nothing goes out afterwards. */
export async function beginHold(
  change: Change,
  laterLogs: readonly NewEntry[],
  hold: Omit<Hold, "since">,
): Promise<number> {
  const later = missingFrom(await readLog(change.tx), laterLogs);
  await appendToLog(change, later);
  for (const { kind, surveyId } of later) if (kind === "withholding" && surveyId) await setAside(change, surveyId);
  await settle(change, "all");
  await writeSetting(change.tx, "hold", { ...hold, since: change.now.toISOString() });
  return later.length;
}

/** A person's word that the log of restrictions is whole again. It ends the hold. */
export const confirmRestore = defineCommand({
  role: "approver",
  input: z.object({ reason: requiredReason }),
  async apply(change, { reason }) {
    if (!(await readSetting(change.tx, "hold")))
      throw refusal("NOT_ON_HOLD", "No restore is waiting to be confirmed.", "Nothing was changed.");
    await writeSetting(change.tx, "hold", null);
    const summary = "confirmed that no restriction is missing after the restore";
    change.record({ type: "restore.confirmed", subject: "database", summary, reason });
    change.request({ job: "stack", subject: "ouo" });
  },
});
