import type { Change } from "@/lib/core/db/change";
import { stacks } from "@/lib/core/surveys/stacks";
import { loadVersions } from "@/lib/features/surveys/find-version";
import { openDrafts } from "./drafts/open-drafts";
import { versionsDue } from "./drafts/versions-due";
import { isChanged } from "./releases/manifest";
import { refreshRelease } from "./releases/refresh-release";
import { changesSince, lastRelease, openRelease, stackEntries } from "./releases/releases";

export async function draftSurveys(change: Change, destination: string): Promise<number> {
  const ids = await versionsDue(change.tx, destination);
  await openDrafts(change, await loadVersions(change.tx, ids), destination);
  return ids.length;
}

/** A signed draft is left alone, and so is a stack that has not changed, even if its last release was withdrawn. */
export async function draftReleases(change: Change, destination: string): Promise<number> {
  const { tx } = change;
  // Whoever starts this job by hand drafts the release, and so is not its second person.
  const run = await tx.run.findFirst({ where: { job: "monthly", subject: "releases", status: "RUNNING" } });
  const drafter = { ...change, by: run?.requestedBy ?? change.by };
  let drafts = 0;
  for (const stack of stacks) {
    const open = await openRelease(tx, stack, destination);
    const entries = await stackEntries(tx, stack);
    const since = open ?? (await lastRelease(tx, stack, destination));
    if (open?.publication.signedBy || entries.length === 0 || !isChanged(changesSince(since, entries))) continue;
    await refreshRelease(drafter, stack, destination);
    drafts++;
  }
  return drafts;
}
