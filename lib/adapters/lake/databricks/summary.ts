import type { InScratch, Replacement, SummaryColumn, SummaryRow } from "@/lib/adapters/lake/lake";
import { assertPurged } from "@/lib/adapters/lake/stack/refusals";
import { SOURCE_TAG, summaryContent } from "@/lib/adapters/lake/summary-content";
import { withProperties } from "@/lib/formats/delta/content";
import { newCommitId } from "./history";
import { assertUnreadable, vacuum } from "./purge";
import { digestOfContent, type Load, type ReplacedTable } from "./replaced-table";
import { propertyList } from "./sql";
import { PURGEABLE, stackProperties } from "./stack-sql";
import type { Staging } from "./staging";
import { dropStatistics, stopGatheringStatistics } from "./statistics";
import type { Table } from "./table";

export async function writeSummary(
  table: ReplacedTable,
  owner: string,
  columns: readonly SummaryColumn[],
  rows: readonly SummaryRow[],
  scratchDir: string,
): Promise<number> {
  const content = await summaryContent(columns, rows, scratchDir);
  const head = (await table.versionsToWrite("recent")).at(-1);
  if (head?.load?.digest === digestOfContent(content)) return head.load.version;
  return (await table.replace(content, { owner, isNew: !head })).version;
}

type Parts = { replaced: ReplacedTable; owner: string; staging: Staging; inScratch: InScratch };

const purgeNote = ({ name }: Table, { version, digest }: Load): { note: string; purged: string } => ({
  note: `purged ${name}`,
  purged: `${version} ${digest}`,
});

export async function replaceWithoutHistory(parts: Parts, replacement: Replacement): Promise<void> {
  const { replaced, owner, staging, inScratch } = parts;
  const { source, columns, makeRows, beforeCommit } = replacement;
  const { table } = replaced;
  const head = (await replaced.versionsToWrite("recent")).at(-1);
  const replace = (): Promise<Load> =>
    inScratch(async (scratchDir) => {
      const { definition, files } = await summaryContent(columns, await makeRows(), scratchDir);
      const content = { definition: withProperties(definition, { ...PURGEABLE, [SOURCE_TAG]: source }), files };
      return replaced.replace(content, { owner, isNew: !head, beforeCommit });
    });
  const load = head?.load?.properties[SOURCE_TAG] === source ? head.load : await replace();

  // Noted last, so that the next call finishes a purge that was killed.
  const { note, purged } = purgeNote(table, load);
  const lastPurge = await table.adapterState.read(note);
  if (lastPurge === purged) return;
  await staging.removeAllOf([owner]);
  assertPurged("The volume", (await staging.foldersOf([owner])).length);
  if (load.version > 0) {
    await beforeCommit();
    await vacuum(table);
    await table.write(`ALTER TABLE ${table.sql} SET ${propertyList(stackProperties(newCommitId()))}`);
    // From the whole history, since failed attempts push the earlier loads out of the recent part.
    const since = Math.min(parseInt(String(lastPurge ?? 0)), load.version - 1);
    const loads = (await replaced.versions()).flatMap((one) => one.load?.version ?? []);
    const earlier = loads.filter((version) => version >= since && version < load.version);
    await assertUnreadable(
      table,
      earlier.map((version) => ({ version, where: "true" })),
    );
    await stopGatheringStatistics(table);
    await dropStatistics(table);
  }
  await table.adapterState.write(note, purged);
}

/** A warehouse cannot list a table's files, so this goes by the note of the purge. */
export async function isAsReplaced(replaced: ReplacedTable): Promise<boolean> {
  const head = (await replaced.versions()).at(-1);
  if (!head?.load) return !head;
  const { note, purged } = purgeNote(replaced.table, head.load);
  return (await replaced.table.adapterState.read(note)) === purged;
}
