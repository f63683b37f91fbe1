import { refusal } from "@/lib/base/errors";
import type { Change } from "@/lib/core/db/change";
import { NOBODY_NAMED } from "@/lib/core/roles";
import { ACTIVE } from "@/lib/core/runs/runs";
import type { Stack } from "@/lib/core/surveys/stacks";
import { isChanged } from "./manifest";
import { openReleaseDraft, startReleaseOver } from "./release-drafts";
import { changesSince, lastRelease, openRelease, stackEntries, whyNothingToRelease } from "./releases";

/** Leaves the stack with one open draft of what it holds now, and gives its id. */
export async function refreshRelease(change: Change, stack: Stack, destination: string): Promise<number> {
  const { tx } = change;
  const entries = await stackEntries(tx, stack);
  const open = await openRelease(tx, stack, destination);
  if (!open) {
    // While the stack is changing, only the job that pins it can tell.
    const isChanging = await tx.run.count({ where: { job: "stack", ...ACTIVE } });
    const nothing = !isChanging && whyNothingToRelease(await lastRelease(tx, stack, destination), entries);
    if (nothing) throw refusal("NOTHING_TO_RELEASE", nothing, "Approve a stacking change first.");
    return openReleaseDraft(change, stack, destination);
  }

  const { id, publication } = open;
  // One that is on its way is finished or withdrawn first.
  if (publication.sentAt || publication.status === "PUBLISHING") return id;
  const isBlocked = publication.status === "DRAFT" && publication.problem !== null;
  const isOutdated = isBlocked || isChanged(changesSince(open, entries));
  if (isOutdated) await startReleaseOver(change, publication, "The draft was updated to match the stack.", "pin again");
  if (isOutdated || (publication.draftedBy === NOBODY_NAMED && !publication.signedBy))
    await tx.publication.update({ where: { id }, data: { draftedBy: change.by } });
  change.request({ job: "release", subject: stack });
  return id;
}
