import { formatDay } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { insertRows } from "@/lib/core/db/insert-rows";
import { readSetting } from "@/lib/core/db/settings";
import { NO_CHOICES, storedChoices } from "@/lib/core/db/stored";
import { idnoOf } from "@/lib/features/publishing/catalog-record/study-record";
import type { OfVersion } from "@/lib/features/surveys/find-version";
import { draftBasis } from "./draft-basis";

/**
 * Starts a draft of each version, unless it has an open publication or may not be drafted. A job then prepares it.
 * Gives the open publications' ids, by version.
 */
export async function openDrafts(
  change: Change,
  versions: readonly OfVersion[],
  destination: string,
): Promise<Map<string, number>> {
  const { tx } = change;
  const wanted = new Map(
    versions.flatMap(({ survey, version }) => {
      const basis = draftBasis(survey, version);
      return basis.allowed ? [[version.id, { ...basis, name: version.name }] as const] : [];
    }),
  );
  if (wanted.size === 0) return new Map();
  for (const subject of wanted.keys()) change.request({ job: "draft", subject });

  const earlier = await tx.publication.findMany({
    where: { versionId: { in: [...wanted.keys()] }, destination },
    select: { id: true, subject: true, open: true, choices: true },
    orderBy: { id: "asc" },
  });
  const lastOf = new Map(earlier.map((one) => [one.subject, one]));
  const settings = await readSetting(tx, "record");
  const data = [...wanted].flatMap(([versionId, { name, revision, classification }]) => {
    const last = lastOf.get(versionId);
    if (last?.open) return [];
    return {
      name,
      subject: versionId,
      versionId,
      revisionId: revision.id,
      classification,
      destination,
      idno: idnoOf(name, settings),
      choices: last ? { ...storedChoices.parse(last.choices), include: [], withdrawSuperseded: false } : NO_CHOICES,
      recordDate: formatDay(change.now),
      draftedBy: change.by,
      updatedAt: change.now,
    };
  });
  const ids = await insertRows(tx, "Publication", data);
  const created = data.map(({ subject }, index) => ({ subject, id: ids[index] as number }));
  const kept = [...lastOf.values()].filter(({ open }) => open);
  return new Map([...kept, ...created].map(({ subject, id }) => [subject, id]));
}
