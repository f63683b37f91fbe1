import { settle } from "@/lib/commands/settle";
import type { Change } from "@/lib/db/change";
import type { LoadedSurvey } from "@/lib/db/load-surveys";
import { writeSetting, type Setting } from "@/lib/db/settings";
import { startReleaseOver } from "@/lib/publication/release/release-drafts";
import { startOver } from "@/lib/publication/start-over";
import type { SinceBackup } from "@/lib/rules/restriction";
import { counted, formatTime } from "@/lib/text/format";
import { adoptSending } from "./adopt-sending";
import type { LaterSending } from "./find-sendings";
import { keepRestrictions, keepWithholdings } from "./keep-restrictions";

const RESTORED = "The database was restored from a backup.";

type Findings = {
  surveys: readonly LoadedSurvey[];
  since: SinceBackup;
  sendings: LaterSending[];
  arrivedIds: number[];
  destination: string;
  lostVersionIds: string[];
};

/** Brings the decisions of a backup up to what has happened since, and lets everything else start. Says what it did. */
export async function recordRestore(
  change: Change,
  { madeAt, traces }: NonNullable<Setting<"restore">>,
  { surveys, since, sendings, arrivedIds, destination, lostVersionIds }: Findings,
): Promise<string> {
  const { tx } = change;
  const signOffs = await tx.publication.count({ where: { open: true, signedBy: { not: null } } });

  // First, so that drafts take the numbers after these, and a restriction finds what it exposes.
  for (const sending of sendings) await adoptSending(change, sending, destination, surveys);
  // They stay unconfirmed, but are ours to withdraw or replace, which the catalog's adapter no longer remembers.
  await tx.publication.updateMany({ where: { id: { in: arrivedIds } }, data: { publishedAt: change.now } });
  for (const draft of await tx.publication.findMany({ where: { open: true } })) {
    if (draft.versionId === null) await startReleaseOver(change, draft, RESTORED, "pin again");
    else if (draft.signedBy !== null) await startOver(change, draft, RESTORED);
  }
  const restricted = await keepRestrictions(change, surveys, traces, since);
  await keepWithholdings(change, surveys, traces);
  await tx.version.updateMany({ where: { id: { in: lostVersionIds } }, data: { redo: "ingest" } });
  await settle(change, "all");
  await writeSetting(tx, "restore", null);

  const summary = `restored the backup of ${formatTime(new Date(madeAt))}`;
  const reason = [
    `${counted(signOffs, "sign-off")} voided.`,
    `${counted(restricted.length, "survey")} restricted until confirmed again.`,
    `${counted(sendings.length, "later publication")} put on record.`,
    ...(lostVersionIds.length > 0 ? [`${counted(lostVersionIds.length, "version")} to be ingested again.`] : []),
  ].join(" ");
  change.record({ type: "database.restored", subject: "database", summary, reason, details: { madeAt, restricted } });
  return reason;
}
