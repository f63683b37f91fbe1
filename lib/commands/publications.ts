import { z } from "zod";
import type { Change } from "@/lib/db/change";
import { loadSurveys, loadVersion } from "@/lib/db/load-surveys";
import { refusal } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import { byVersionId, openDraft, startOver } from "@/lib/publication/drafts";
import { withChoice } from "@/lib/publication/file-choices";
import { MAY_BE_IN_CATALOG } from "@/lib/publication/exposure";
import { liveAndCurrent } from "@/lib/publication/plan";
import { auditPublication, sameStudy } from "@/lib/publication/record-sending";
import { draftBasis } from "@/lib/rules/draft-basis";
import { unknownVersion } from "@/lib/versions/find-version";
import { defineCommand, identifier, manyOf, optionalReason, requiredReason, rowId } from "./command";

/** Prepares the versions' drafts. One that the catalog already shows just as it stands gets no new draft. */
export const prepareDrafts = defineCommand({
  role: "analyst",
  input: z.object({ versionIds: manyOf(identifier) }),
  async apply(change, { versionIds }, { destination }) {
    const known = byVersionId(await loadSurveys(change.tx, { versions: { some: { id: { in: versionIds } } } }));
    const publicationIds: number[] = [];
    for (const versionId of new Set(versionIds)) {
      const of = known.get(versionId);
      if (!of) throw unknownVersion(versionId);
      const basis = draftBasis(of.survey, of.version);
      if (!basis.allowed) throw refusal("NOT_DRAFTABLE", basis.problem, basis.nextStep);

      const publication =
        (await liveAndCurrent(change.tx, of, destination.id)) ?? (await openDraft(change, of, destination.id));
      if (publication) publicationIds.push(publication.id);
    }
    return { publicationIds };
  },
});

/** The digest names what the person saw. */
const shownPublication = z.object({ id: rowId, digest: z.string() });

async function lookUp({ tx }: Change, id: number) {
  const publication = await tx.publication.findUnique({
    where: { id },
    include: {
      version: { select: { name: true, path: true, dataPath: true, filesToken: true } },
      revision: { select: { approvedBy: true } },
    },
  });
  if (!publication)
    throw refusal("UNKNOWN_PUBLICATION", `There is no publication ${id}.`, "Open it from the Publications list.");
  return publication;
}

function requireAsShown(publication: Publication & { version: { name: string } }, digest: string): void {
  const { name } = publication.version;
  if (!publication.open)
    throw refusal("CLOSED", `This publication of ${name} is finished.`, "Prepare a new draft to send it again.");
  if (publication.digest === null) {
    throw publication.problem
      ? refusal("BLOCKED", `The draft of ${name} is blocked.`, publication.problem)
      : refusal("NOT_PREPARED", `The draft of ${name} is still being prepared.`, "Wait for it, then review it.");
  }
  if (publication.digest !== digest) {
    throw refusal("STALE", `The draft of ${name} changed since you looked. Nothing was saved.`, "Review it again.");
  }
}

export const signOff = defineCommand({
  role: "approver",
  input: shownPublication,
  async apply(change, { id, digest }, { secondPerson }) {
    const publication = await lookUp(change, id);
    const { version, revision } = publication;
    requireAsShown(publication, digest);
    if (publication.signedBy) return { signedBy: publication.signedBy };

    if (publication.filesToken !== version.filesToken) {
      throw refusal(
        "NOT_PREPARED",
        `Files of ${version.name} changed, so its draft is being prepared again.`,
        "Wait for it, then review it.",
      );
    }
    if (secondPerson && revision.approvedBy?.toLowerCase() === change.by.toLowerCase()) {
      throw refusal(
        "SECOND_PERSON",
        `You approved ${version.name}, so you cannot also sign it off.`,
        "Ask another approver.",
      );
    }
    await change.tx.publication.update({
      where: { id },
      data: { status: "SIGNED_OFF", signedBy: change.by, signedAt: change.now, lapse: null },
    });
    await auditPublication(change, publication, {
      type: "publication.signed-off",
      summary: (name) => `signed off ${name} as ${publication.classification}, digest ${digest.slice(0, 12)}`,
    });
    return { signedBy: change.by };
  },
});

/** Takes a sign-off back, with the reason for whoever is to correct the draft. */
export const returnPublication = defineCommand({
  role: "approver",
  input: shownPublication.extend({ reason: requiredReason }),
  async apply(change, { id, digest, reason }) {
    const publication = await lookUp(change, id);
    requireAsShown(publication, digest);
    if (!publication.signedBy) throw refusal("NOT_SIGNED", "It is not signed off.", "Reload the page.");
    await redraft(change, publication, `${change.by} returned it: ${reason}`);
  },
});

export const discardDraft = defineCommand({
  role: "analyst",
  input: z.object({ id: rowId }),
  async apply(change, { id }) {
    const publication = await lookUp(change, id);
    const { count } = await change.tx.publication.updateMany({
      where: { id, status: "DRAFT" },
      data: { status: "DISCARDED", open: false },
    });
    if (count === 0) throw refusal("NOT_A_DRAFT", "It is no longer an unsigned draft.", "Reload the page.");
    await auditPublication(change, publication, {
      type: "publication.discarded",
      summary: (name) => `discarded the draft of ${name}`,
    });
  },
});

async function redraft(change: Change, publication: Publication, why: string): Promise<void> {
  const of = await loadVersion(change.tx, { id: publication.versionId });
  if (of) await startOver(change, of, publication, why);
}

const fileChoice = z.discriminatedUnion("act", [
  z.object({ act: z.literal("leave-out"), path: z.string() }),
  z.object({ act: z.literal("include"), path: z.string() }),
  z.object({
    act: z.literal("retitle"),
    fileName: z.string(),
    title: z
      .string()
      .trim()
      .regex(/^\P{C}{1,200}$/u, "A title is 1 to 200 characters on one line."),
  }),
]);

/** Changes what an unsigned draft will send. Documents are open to anyone, so putting one in needs a reason. */
export const chooseFile = defineCommand({
  role: "analyst",
  input: shownPublication.extend({ choice: fileChoice, reason: optionalReason }),
  async apply(change, { id, digest, choice, reason }) {
    const publication = await lookUp(change, id);
    requireAsShown(publication, digest);
    if (publication.signedBy)
      throw refusal("SIGNED", `${publication.signedBy} has signed it off.`, "An approver can return it first.");
    if (choice.act === "include" && !reason)
      throw refusal("REASON_NEEDED", "Including a file needs a reason.", "Say why it is safe to send.");

    const { choices, done } = withChoice(publication, publication.version, choice);
    await change.tx.publication.update({ where: { id }, data: { choices } });
    await auditPublication(change, publication, {
      type: "publication.files-chosen",
      summary: (name) => `${done} in the draft of ${name}`,
      reason: reason ?? undefined,
    });
    await redraft(change, publication, "Its files changed.");
  },
});

/** Sends what is signed, or tries a failed sending again. Asking twice sends once. */
export const publish = defineCommand({
  role: "analyst",
  input: shownPublication,
  async apply(change, { id, digest }, { destination }) {
    const publication = await lookUp(change, id);
    if (publication.status === "PUBLISHED" && publication.digest === digest) {
      // Nothing is sent again, but the job checks that the study is still there.
      return change.request({ job: "publish", subject: publication.versionId });
    }
    requireAsShown(publication, digest);
    if (!publication.signedBy || publication.destination !== destination.id) {
      const why = publication.lapse ? ` ${publication.lapse}` : "";
      throw refusal(
        "NOT_SIGNED",
        `${publication.version.name} is not signed off.${why}`,
        "Have an approver sign it off first.",
      );
    }

    change.request({ job: "publish", subject: publication.versionId });
    if (publication.status === "PUBLISHING") return;
    await change.tx.publication.update({
      where: { id },
      data: { status: "PUBLISHING", publishedBy: change.by, problem: null },
    });
    await auditPublication(change, publication, {
      type: "publication.requested",
      summary: (name) => `asked for ${name} to be sent to the ${destination.name}`,
    });
  },
});

/** Removes the whole study from the catalog, whichever of its sendings is named. */
export const withdraw = defineCommand({
  role: "approver",
  input: z.object({ id: rowId, reason: requiredReason }),
  async apply(change, { id, reason }) {
    const publication = await lookUp(change, id);
    if (!(await change.tx.publication.count({ where: { id, ...MAY_BE_IN_CATALOG } }))) {
      throw refusal(
        "NOT_IN_CATALOG",
        `This publication of ${publication.version.name} is not in the catalog.`,
        "Reload the page.",
      );
    }
    await change.tx.publication.updateMany({
      where: { ...sameStudy(publication), ...MAY_BE_IN_CATALOG },
      data: { status: "WITHDRAWING", open: false, withdrawnBy: change.by, withdrawReason: reason, problem: null },
    });
    // One that is signed or on its way would put the study straight back.
    const { versionId, destination } = publication;
    const next = await change.tx.publication.findFirst({
      where: { versionId, destination, open: true, signedBy: { not: null } },
    });
    if (next) await redraft(change, next, `${change.by} withdrew the study.`);
    await auditPublication(change, publication, {
      type: "publication.withdrawal-requested",
      summary: (name) => `asked for ${name} to be withdrawn`,
      reason,
    });
    change.request({ job: "publish", subject: publication.versionId });
  },
});
