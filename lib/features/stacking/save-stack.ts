import type { StackedRevision } from "@/lib/adapters/lake/lake";
import { counted } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { SUMMARY } from "@/lib/core/runs/queue";
import { versionNameOf } from "@/lib/core/surveys/revision-identity";
import { stackTitles, type Stack } from "@/lib/core/surveys/stacks";

/** Copies what the stack's log holds into the database, with an event for each difference. The log is the truth. */
export async function saveStack(change: Change, stack: Stack, contents: readonly StackedRevision[]): Promise<void> {
  const { tx } = change;
  const keyOf = (revisionId: string, tableVersion: number): string => `${revisionId} ${tableVersion}`;
  const saved = await tx.stackEntry.findMany({ where: { stack } });
  const now = new Set(contents.map(({ label, tableVersion }) => keyOf(label, tableVersion)));
  const before = new Set(saved.map(({ revisionId, tableVersion }) => keyOf(revisionId, tableVersion)));

  const left = saved.filter(({ revisionId, tableVersion }) => !now.has(keyOf(revisionId, tableVersion)));
  const arrived = contents
    .filter(({ label, tableVersion }) => !before.has(keyOf(label, tableVersion)))
    .map(({ label, tableVersion, rows }) => ({ stack, revisionId: label, tableVersion, rows }));
  if (left.length + arrived.length === 0) return;

  const revisions = await tx.revision.findMany({
    where: { id: { in: [...left, ...arrived].map((entry) => entry.revisionId) } },
    select: { id: true, version: { select: { surveyId: true } } },
  });
  const surveyOf = new Map(revisions.map(({ id, version }) => [id, version.surveyId]));
  const entered = arrived.filter((entry) => surveyOf.has(entry.revisionId));
  await tx.stackEntry.deleteMany({ where: { stack, revisionId: { in: left.map((entry) => entry.revisionId) } } });
  await tx.stackEntry.createMany({ data: entered });

  const title = stackTitles[stack];
  for (const entry of [...left, ...entered]) {
    const { revisionId, rows, tableVersion } = entry;
    const what = `${counted(rows, "row")} of ${versionNameOf(revisionId)}`;
    change.audit({
      type: "stack.changed",
      subject: versionNameOf(revisionId),
      surveyId: surveyOf.get(revisionId),
      summary: now.has(keyOf(revisionId, tableVersion))
        ? `put ${what} into the ${title}`
        : `took ${what} out of the ${title}`,
      details: { stack, revision: revisionId, enteredAt: tableVersion },
    });
  }
  change.request(SUMMARY);
}
