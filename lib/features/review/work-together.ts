import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, identifier, libraryText, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { contentOf, isApproved } from "@/lib/core/surveys/survey-state";
import { unknownVersion, type OfVersion } from "@/lib/features/surveys/find-version";
import { loadVersion } from "@/lib/features/surveys/load-surveys";

export async function lookUp({ tx }: Change, id: string): Promise<OfVersion> {
  const of = await loadVersion(tx, { id });
  if (!of) throw unknownVersion(id);
  return of;
}

export const about = ({ survey, version }: OfVersion): { subject: string; surveyId: string } => ({
  subject: version.name,
  surveyId: survey.id,
});

/** A comment is an audit event, so it appears in the version's history and cannot be edited. */
export const comment = defineCommand({
  role: "analyst",
  input: z.object({ versionId: identifier, reason: requiredReason }),
  async apply(change, { versionId, reason }) {
    const of = await lookUp(change, versionId);
    change.audit({ ...about(of), type: "version.commented", summary: `commented on ${of.version.name}`, reason });
  },
});

/** Sends a version back to its authors. It comes back, marked, when its data or its READMEs change or a newer version arrives. */
export const returnVersion = defineCommand({
  role: "analyst",
  input: z.object({ versionId: identifier, revisionId: identifier, reason: requiredReason }),
  async apply(change, { versionId, revisionId, reason }) {
    const of = await lookUp(change, versionId);
    const { name, current, readmeDigest } = of.version;
    if (current?.id !== revisionId)
      throw refusal("STALE", `The data file of ${name} changed since you looked.`, "Look at it again.");
    if (isApproved(current)) {
      throw refusal(
        "STALE",
        `${current.approval.by} has approved ${name}.`,
        "To take it out of the stacks, override its slot or withhold the survey.",
      );
    }
    const revisions = of.survey.versions.flatMap((version) => version.revisions);
    const returnedAfter = Math.max(...revisions.map(({ tableVersion }) => tableVersion));
    await change.tx.version.updateMany({
      where: { id: versionId },
      data: {
        returnedBy: change.by,
        returnedReason: reason,
        returnedAfter,
        returnedOn: contentOf(revisionId, readmeDigest),
      },
    });
    change.audit({ ...about(of), type: "version.returned", summary: `returned ${name} to its authors`, reason });
  },
});

export const assign = defineCommand({
  role: "analyst",
  input: z.object({ item: libraryText, title: libraryText, owner: identifier.nullable() }),
  async apply(change, { item, title, owner }) {
    const { tx } = change;
    if (owner !== null && !(await tx.person.count({ where: { name: owner } }))) {
      throw refusal("UNKNOWN_PERSON", `${owner} has never signed in.`, "Choose someone from the list.");
    }
    await tx.assignment.deleteMany({ where: { item } });
    if (owner !== null) await tx.assignment.create({ data: { item, owner } });
    change.audit({
      type: "item.assigned",
      subject: title,
      summary: `assigned ${title} to ${owner ?? "nobody"}`,
      details: { item },
    });
  },
});
