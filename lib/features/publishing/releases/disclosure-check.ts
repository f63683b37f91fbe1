import { counted, formatNumber } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { auditPublication } from "@/lib/features/publishing/publication";
import { rowsOf } from "./manifest";
import { barredRevisions } from "./releasable";
import type { Release } from "./releases";

/**
 * Compares the table's own rows, counted by their `gld_revision`, with the decisions and the manifest.
 * Returns a sentence for each fault.
 */
export async function checkDisclosure(
  change: Change,
  release: Release,
  found: readonly { label: string | null; rows: number }[],
): Promise<string[]> {
  const labels = found.flatMap(({ label }) => label ?? []);
  const barred = await barredRevisions(change.tx, release.stack, labels);
  const listed = new Map(release.entries.map(({ revisionId, rows }) => [revisionId, rows]));
  // A label that we do not know is a value from the table, which no message may hold.
  const nameOf = (label: string | null): string =>
    release.entries.find(({ revisionId }) => revisionId === label)?.version ?? "a version that is not in the manifest";

  const faults = [
    ...found.flatMap(({ label, rows }) => {
      const source = `The table has ${counted(rows, "row")} of ${nameOf(label)}.`;
      if (label === null || !listed.has(label)) return source;
      if (barred.has(label)) return `${source} ${barred.get(label)}`;
      return rows === listed.get(label) ? [] : `${source} The manifest has ${formatNumber(listed.get(label) ?? 0)}.`;
    }),
    ...release.entries
      .filter(({ revisionId, rows }) => rows !== 0 && !labels.includes(revisionId ?? ""))
      .map(({ version }) => `The table has no rows of ${version}.`),
  ];
  if (faults.length > 0) return faults;

  await change.tx.release.update({ where: { id: release.id }, data: { checkedAt: change.now } });
  const traced = `${counted(rowsOf(release.entries), "row")} of table version ${release.tableVersion}`;
  const summary = `traced all ${traced} to ${counted(release.entries.length, "revision")} confirmed as Official Use`;
  auditPublication(change, release.publication, { type: "release.checked", summary });
  return [];
}
