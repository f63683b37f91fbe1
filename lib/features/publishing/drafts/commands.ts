import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { defineCommand, identifier, manyOf, optionalReason, rowId } from "@/lib/core/command";
import { storedChoices, storedSuperseded } from "@/lib/core/db/stored";
import { auditPublication } from "@/lib/features/publishing/publication";
import {
  requireAsShown,
  requirePublication,
  requireSameFiles,
  requireUnsigned,
  shownPublication,
} from "@/lib/features/publishing/shown-publication";
import { startOver } from "@/lib/features/publishing/start-over";
import { loadVersions, unknownVersion } from "@/lib/features/surveys/find-version";
import { draftBasis } from "./draft-basis";
import { withChoice } from "./file-choices";
import { openDrafts } from "./open-drafts";
import { currentStudies } from "./plan-draft";

/** Prepares the versions' drafts. One that the catalog already shows just as it stands gets no new draft. */
export const prepareDrafts = defineCommand({
  role: "analyst",
  input: z.object({ versionIds: manyOf(identifier) }),
  async apply(change, { versionIds }, { destination }) {
    const versions = await loadVersions(change.tx, [...new Set(versionIds)]);
    const known = new Set(versions.map(({ version }) => version.id));
    for (const id of versionIds) if (!known.has(id)) throw unknownVersion(id);
    for (const { survey, version } of versions) {
      const basis = draftBasis(survey, version);
      if (!basis.allowed) throw refusal("NOT_DRAFTABLE", basis.problem, basis.nextStep);
    }

    const current = await currentStudies(change.tx, versions, destination.id);
    const others = versions.filter(({ version }) => !current.has(version.id));
    const drafts = await openDrafts(change, others, destination.id);
    return { publicationIds: [...known].flatMap((id) => current.get(id) ?? drafts.get(id) ?? []) };
  },
});

export const discardDraft = defineCommand({
  role: "analyst",
  input: z.object({ id: rowId }),
  async apply(change, { id }) {
    const publication = await requirePublication(change, id);
    const { count } = await change.tx.publication.updateMany({
      where: { id, status: "DRAFT" },
      data: { status: "DISCARDED", open: false },
    });
    if (count === 0) throw refusal("NOT_A_DRAFT", "It is no longer an unsigned draft.", "Reload the page.");
    const summary = `discarded the draft of ${publication.name}`;
    auditPublication(change, publication, { type: "publication.discarded", summary });
  },
});

const fileChoice = z.discriminatedUnion("act", [
  z.object({ act: z.enum(["leave-out", "include", "open", "gate"]), path: z.string() }),
  z.object({
    act: z.literal("retitle"),
    fileName: z.string(),
    title: z
      .string()
      .trim()
      .regex(/^\P{C}{1,200}$/u, "A title must have 1 to 200 characters, on one line."),
  }),
]);

/** Changes what an unsigned draft will send. Sending more, or to more people, needs a reason. */
export const chooseFile = defineCommand({
  role: "analyst",
  input: shownPublication.extend({ choice: fileChoice, reason: optionalReason }),
  async apply(change, { id, digest, choice, reason }) {
    const publication = await requirePublication(change, id);
    requireAsShown(publication, digest);
    requireUnsigned(publication);
    if (!publication.version)
      throw refusal("NOT_CHOOSABLE", "A release always has all its files.", "Nothing was changed.");
    if (choice.act === "include" && !reason)
      throw refusal("REASON_NEEDED", "Including a file needs a reason.", "Say why it is safe to send.");
    if (choice.act === "open" && !reason)
      throw refusal("REASON_NEEDED", "Opening a file needs a reason.", "Say why anyone may download it.");
    if (choice.act === "open") requireSameFiles(publication);

    const { choices, done } = withChoice(publication, publication.version, choice);
    const chosen = await change.tx.publication.update({ where: { id }, data: { choices } });
    const summary = `${done} in the draft of ${publication.name}`;
    auditPublication(change, publication, { type: "publication.edited", summary, reason });
    await startOver(change, chosen, "Its files changed.");
  },
});

/** Whether the studies that a draft supersedes are linked to or withdrawn. Its sign-off then covers that too. */
export const chooseForSuperseded = defineCommand({
  role: "analyst",
  input: shownPublication.extend({ withdraw: z.boolean() }),
  async apply(change, { id, digest, withdraw }) {
    const publication = await requirePublication(change, id);
    requireAsShown(publication, digest);
    requireUnsigned(publication);
    const older = storedSuperseded.parse(publication.supersedes).map(({ idno }) => idno);
    if (older.length === 0) throw refusal("NOT_CHOOSABLE", "It supersedes no study.", "Reload the page.");

    const choices = { ...storedChoices.parse(publication.choices), withdrawSuperseded: withdraw };
    const chosen = await change.tx.publication.update({ where: { id }, data: { choices } });
    const summary = `chose for ${publication.name} to ${withdraw ? "withdraw" : "link to"} ${listed(older)}`;
    auditPublication(change, publication, { type: "publication.edited", summary });
    await startOver(change, chosen, "The choice to link to or withdraw the superseded study changed.");
  },
});
