import type { Change } from "@/lib/db/change";
import { saveProfile } from "@/lib/db/profiles";
import type { Profile } from "@/lib/findings/profile";
import type { LoadedRevision, StackFit } from "@/lib/lake/lake";
import { counted } from "@/lib/text/format";
import { settle } from "./settle";

export type Ingestion = {
  version: { id: string; name: string; error: string | null };
  /** The state of the data file that was read. */
  token: string;
  /** Absent when the revision already has one, or when none could be made. */
  profile?: Profile;
} & (
  | { outcome: "loaded"; revisionId: string; sha256: string; size: number; loaded: LoadedRevision }
  | { outcome: "redone"; revisionId: string; loaded: LoadedRevision }
  | { outcome: "known"; revisionId: string }
  | { outcome: "failed"; error: string; transient: boolean }
);

export async function recordIngestions(
  change: Change,
  surveyId: string,
  ingestions: readonly Ingestion[],
): Promise<void> {
  const { tx, now } = change;
  for (const ingestion of ingestions) {
    const { version, token } = ingestion;
    const about = { subject: version.name, surveyId };
    const where = { id: version.id, dataToken: token };

    if (ingestion.outcome === "failed") {
      const { error, transient } = ingestion;
      await tx.version.updateMany({ where, data: { error, readToken: transient ? null : token, redo: null } });
      if (error === version.error) continue;
      change.record({
        ...about,
        type: "version.ingestion-failed",
        summary: `could not ingest ${version.name}`,
        reason: error,
      });
      continue;
    }

    if (ingestion.outcome === "loaded") {
      const { revisionId: id, sha256, size } = ingestion;
      const { fit, ...facts } = ingestion.loaded;
      await tx.revision.createMany({
        data: { id, versionId: version.id, sha256, size, ingestedAt: now, ...facts, ...fit },
      });
      change.record({
        ...about,
        type: "version.ingested",
        summary: `ingested ${version.name}: ${counted(facts.rows, "row")}, as version ${facts.tableVersion} of ${surveyId}`,
        details: { sha256, rows: facts.rows, tableVersion: facts.tableVersion },
      });
    }
    if (ingestion.outcome === "redone") {
      const { fit, ...facts } = ingestion.loaded;
      await tx.revision.updateMany({ where: { id: ingestion.revisionId }, data: { ...facts, ...fit } });
      const summary = `converted ${version.name} again; it is version ${facts.tableVersion} of ${surveyId}`;
      change.record({ ...about, type: "version.ingested", summary });
    }
    if (ingestion.profile) await saveProfile(tx, ingestion.revisionId, ingestion.profile);
    await tx.version.updateMany({
      where: { id: version.id },
      data: { currentId: ingestion.revisionId, readToken: token, error: null, redo: null },
    });
  }
  await settle(change, [surveyId]);
}

/** Stores how revisions fit a changed dictionary. New losses then wait for a person's reason. */
export async function recordFits(change: Change, surveyId: string, fits: ReadonlyMap<string, StackFit>): Promise<void> {
  for (const [id, fit] of fits) await change.tx.revision.updateMany({ where: { id }, data: fit });
  await settle(change, [surveyId]);
}
