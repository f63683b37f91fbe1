import type { LoadedRevision, StackFit } from "@/lib/adapters/lake/lake";
import { counted } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import type { Profile } from "@/lib/core/surveys/profile";
import { saveProfiles } from "@/lib/features/quality/stored-profiles";
import type { LoadedVersion } from "@/lib/features/surveys/load-surveys";

export type Ingestion = {
  version: LoadedVersion;
  /** The state of the data file that was read. */
  token: string;
  /** Absent when the revision already has one. */
  profile?: Profile | "failed";
} & (
  | { outcome: "loaded"; revisionId: string; sha256: string; size: number; loaded: LoadedRevision }
  | { outcome: "redone"; revisionId: string; loaded: LoadedRevision }
  | { outcome: "known"; revisionId: string }
  | { outcome: "failed"; error: string; transient: boolean; crashesWorker?: boolean }
);

const columnsOf = ({ tableVersion, rows, harmonization, householdLevel, warnings, fit }: LoadedRevision) => ({
  tableVersion,
  rows,
  harmonization,
  householdLevel,
  warnings,
  isLost: false,
  ...fit,
});

export async function saveIngestions(change: Change, ingestions: readonly Ingestion[]): Promise<void> {
  const { tx, now } = change;
  const loaded = ingestions.filter((one) => one.outcome === "loaded");
  await tx.revision.createMany({
    data: loaded.map(({ revisionId: id, version, sha256, size, loaded }) => ({
      id,
      versionId: version.id,
      sha256,
      size,
      ingestedAt: now,
      programDigest: version.row.programDigest,
      ...columnsOf(loaded),
    })),
  });
  const read = ingestions.filter((one) => one.outcome !== "failed");
  const profiles = read.flatMap(({ revisionId, profile }) =>
    typeof profile === "object" ? { revisionId, profile } : [],
  );
  await saveProfiles(tx, profiles);
  // A draft's data dictionary is made from the profile.
  const drafts = await tx.publication.findMany({
    where: { open: true, revisionId: { in: profiles.map(({ revisionId }) => revisionId) } },
    select: { subject: true },
  });
  for (const { subject } of drafts) change.request({ job: "draft", subject });

  for (const ingestion of ingestions) await saveOutcome(change, ingestion);
  change.touch(ingestions.map(({ version }) => version.row.surveyId));
}

async function saveOutcome({ tx, audit }: Change, ingestion: Ingestion): Promise<void> {
  const { version, token } = ingestion;
  const { id, name, surveyId } = version.row;
  const about = { subject: name, surveyId };

  if (ingestion.outcome === "failed") {
    const { error, transient, crashesWorker = false } = ingestion;
    await tx.version.updateMany({
      where: { id, dataToken: token },
      data: { error, crashesWorker, readToken: transient ? null : token, redo: transient ? undefined : null },
    });
    if (error !== version.error)
      audit({ ...about, type: "version.ingestion-failed", summary: `could not ingest ${name}`, reason: error });
    return;
  }

  const { revisionId, outcome } = ingestion;
  await tx.version.updateMany({
    where: { id },
    data: {
      currentId: revisionId,
      readToken: token,
      error: null,
      redo: ingestion.profile === "failed" ? "profile" : null,
    },
  });
  if (outcome === "known") {
    const summary = `found that the data file of ${name} is an earlier one again`;
    if (revisionId !== version.current?.id)
      audit({ ...about, type: "version.ingested", summary, details: { revisionId } });
    return;
  }

  const { rows, tableVersion } = ingestion.loaded;
  if (outcome === "redone")
    await tx.revision.updateMany({ where: { id: revisionId }, data: columnsOf(ingestion.loaded) });
  audit({
    ...about,
    type: "version.ingested",
    summary: `ingested ${name}${outcome === "redone" ? " again" : ""}: ${counted(rows, "row")}, as version ${tableVersion} of ${surveyId}`,
    details: { revisionId, rows, tableVersion },
  });
}

/** Stores how revisions fit a changed dictionary. New losses then wait for a person's reason. */
export async function saveFits(change: Change, surveyId: string, fits: ReadonlyMap<string, StackFit>): Promise<void> {
  for (const [id, fit] of fits) await change.tx.revision.updateMany({ where: { id }, data: fit });
  change.touch([surveyId]);
}
