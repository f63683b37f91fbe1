import type { Change } from "@/lib/core/db/change";
import type { Traces } from "@/lib/core/db/settings";
import { identityOfVersion, versionKey } from "@/lib/core/names/folder-name";
import { evidenceOf } from "@/lib/features/discovery/read-evidence";
import { addSurveys, addVersions } from "@/lib/features/discovery/save-discovery";

/**
 * Saves, as missing, the versions that arrived after the backup and are no longer in the library. Without a row
 * nothing could carry their restriction, or bring their study in the catalog to the inbox.
 * Where `seen` spells a version twice, the later counts.
 */
export async function keepDeparted(change: Change, seen: Traces["versions"]): Promise<void> {
  const { tx, now } = change;
  const departed = new Map(
    seen.flatMap(({ name, path }) => {
      const identity = identityOfVersion(name);
      return identity ? [[versionKey(identity), { name, path, identity }] as const] : [];
    }),
  );
  for (const { id } of await tx.version.findMany({ select: { id: true } })) departed.delete(id);

  await addSurveys(
    change,
    [...departed.values()].map(({ identity }) => identity),
  );
  const versions = [...departed].map(([id, { name, path, identity }]) => ({
    id,
    surveyId: identity.tableName,
    master: identity.master,
    adaptation: identity.adaptation,
    name,
    path,
    discoveredAt: now,
    missingSince: now,
    filesToken: "",
    files: [],
    warnings: [],
    suggestions: {},
    ...evidenceOf([]),
  }));
  await addVersions(change, versions);
  for (const { name, surveyId } of versions) {
    const summary = `found that ${name} arrived after the backup, and is no longer in the library`;
    change.audit({ type: "version.missing", subject: name, surveyId, summary });
  }
}
