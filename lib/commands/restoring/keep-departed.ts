import { addSurveys } from "@/lib/commands/record-discovery";
import type { Change } from "@/lib/db/change";
import type { Traces } from "@/lib/db/settings";
import { identityOfVersion, versionKey } from "@/lib/names/folder-name";
import { evidenceOf } from "@/lib/versions/read-evidence";

/**
 * Puts on record, as missing, the versions that came after the backup and have left the library again. Without a row
 * nothing could carry their restriction, or bring their study in the catalog to the inbox.
 */
export async function keepDeparted(change: Change, seen: Traces["versions"]): Promise<void> {
  const { tx, now } = change;
  const known = new Set((await tx.version.findMany({ select: { id: true } })).map(({ id }) => id));
  const departed = seen.flatMap(({ name, path }) => {
    const identity = identityOfVersion(name);
    return identity && !known.has(versionKey(identity)) ? { name, path, identity } : [];
  });

  await addSurveys(
    change,
    departed.map(({ identity }) => identity),
  );
  const added = await tx.version.createManyAndReturn({
    data: departed.map(({ name, path, identity }) => ({
      id: versionKey(identity),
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
    })),
    skipDuplicates: true,
    select: { name: true, surveyId: true },
  });
  for (const { name, surveyId } of added) {
    const summary = `found that ${name} came after the backup, and has left the library again`;
    change.record({ type: "version.missing", subject: name, surveyId, summary });
  }
}
