import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { excerpt } from "@/lib/base/format";
import { defineCommand, rowId } from "@/lib/core/command";
import { stacks } from "@/lib/core/surveys/stacks";
import { auditPublication } from "@/lib/features/publishing/publication";
import {
  requireAsShown,
  requirePublication,
  requireUnsigned,
  shownPublication,
} from "@/lib/features/publishing/shown-publication";
import { startOver } from "@/lib/features/publishing/start-over";
import { assertNotOnHold } from "@/lib/features/restriction/hold";
import { refreshRelease } from "./refresh-release";
import { findRelease } from "./releases";

/** Starts the stack's draft, or updates the open one to match the stack, which cancels its sign-off. */
export const prepareRelease = defineCommand({
  role: "analyst",
  input: z.object({ stack: z.enum(stacks) }),
  async apply(change, { stack }, { destination }) {
    const id = await refreshRelease(change, stack, destination.id);
    const publication = await requirePublication(change, id);
    auditPublication(change, publication, {
      type: "job.requested",
      summary: `asked for a draft of ${publication.name}`,
    });
    return { publicationIds: [id] };
  },
});

const MAX_NOTE_LENGTH = 5000;

/** The note follows the version statement in the record. An empty one removes it. */
export const setReleaseNote = defineCommand({
  role: "analyst",
  input: shownPublication.extend({
    note: z
      .string()
      .trim()
      .max(MAX_NOTE_LENGTH, `A note can have at most ${MAX_NOTE_LENGTH} characters.`)
      .regex(/^(?:[^\p{Cc}\p{Cs}]|\n)*$/u, "Remove the control characters from the note."),
  }),
  async apply(change, { id, digest, note }) {
    const publication = await requirePublication(change, id);
    requireAsShown(publication, digest);
    requireUnsigned(publication);
    const { count } = await change.tx.release.updateMany({ where: { id }, data: { note: note || null } });
    if (count === 0) throw refusal("NOT_A_RELEASE", "Only a release can have a note.", "Reload the page.");
    const summary = note
      ? `added the note "${excerpt(note)}" to ${publication.name}`
      : `removed the note of ${publication.name}`;
    auditPublication(change, publication, { type: "publication.edited", summary });
    await startOver(change, publication, "Its note changed.");
  },
});

export const rebuildRelease = defineCommand({
  role: "analyst",
  input: z.object({ id: rowId }),
  async apply(change, { id }) {
    const release = await findRelease(change.tx, { id, publication: { sentAt: { not: null } } });
    if (!release)
      throw refusal("NOT_RELEASED", "Only a release that has been sent can be rebuilt.", "Choose a past one.");
    const { stack, publication } = release;
    await assertNotOnHold(change.tx);
    if (publication.isAdopted) {
      const message = `${publication.name} is known only from a takeover or a restore, so GLD Curator does not know which files it was made from.`;
      throw refusal("NOT_VERIFIED", message, "Take its data from the catalog.");
    }
    await change.tx.release.update({ where: { id }, data: { rebuildAskedBy: change.by } });
    auditPublication(change, publication, {
      type: "job.requested",
      summary: `asked for ${publication.name} to be rebuilt`,
    });
    change.request({ job: "release", subject: stack });
  },
});
