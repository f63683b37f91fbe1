import type { Tx } from "@/lib/db/client";
import { loadApprovedRevisions } from "@/lib/db/load-surveys";
import { readLog } from "@/lib/db/restrictions";
import { readSetting } from "@/lib/db/settings";
import { describeRestriction } from "@/lib/rules/restriction";
import { versionNameOf } from "@/lib/rules/revision-identity";
import { belongsIn } from "@/lib/rules/stack-content";
import { formatTime, listed } from "@/lib/text/format";

/** What an approver reads before confirming a restore, on the page and on the command line. */
export type HoldReport = { intro: string; sections: { title: string; lines: string[] }[] };

export async function describeHold(db: Tx): Promise<HoldReport | null> {
  const hold = await readSetting(db, "hold");
  if (!hold) return null;
  const madeAt = new Date(hold.madeAt);
  const log = (await readLog(db, { kind: { not: "end" } })).reverse();
  const stacked = new Set((await db.stackEntry.findMany({ where: { stack: "ouo" } })).map((one) => one.revisionId));
  const entering = (await loadApprovedRevisions(db)).filter(
    ({ survey, revision }) => belongsIn("ouo", survey, revision) && !stacked.has(revision.id),
  );
  const lost = await db.auditEvent.findMany({
    where: { type: "version.lost", at: { gt: madeAt } },
    orderBy: { id: "asc" },
  });

  return {
    intro:
      `The backup is from ${formatTime(madeAt)}. Restrictions were read from ${listed(hold.logs)}, and a later one may be ` +
      "in none of them. Ask the team, restrict or withhold whatever is missing below, and then confirm.",
    sections: [
      {
        title: "Restricted or withheld since the backup",
        lines: log.filter(({ at }) => at > madeAt).map(describeRestriction),
      },
      {
        title: "Enters the Official Use stack once you confirm",
        lines: entering.map(({ revision }) => versionNameOf(revision.id)),
      },
      {
        title: "Data files that are gone for good",
        lines: lost.map(({ subject, reason }) => `${subject}. ${reason ?? "No stack has lost rows by it."}`),
      },
      {
        title: "Restricted or withheld before the backup",
        lines: log.filter(({ at }) => at <= madeAt).map(describeRestriction),
      },
    ],
  };
}
