import { z } from "zod";
import { defineCommand } from "@/lib/core/command";
import { stacks } from "@/lib/core/surveys/stacks";
import { draftBasis } from "@/lib/features/publishing/drafts/draft-basis";
import { openDrafts } from "@/lib/features/publishing/drafts/open-drafts";
import { openReleaseDraft } from "@/lib/features/publishing/releases/release-drafts";
import { lastRelease } from "@/lib/features/publishing/releases/releases";
import type { BulkResult } from "@/lib/features/publishing/shown-publication";
import { loadVersions } from "@/lib/features/surveys/find-version";
import { TOO_OPEN } from "./too-open";

const SUPERSEDED = "A later release has been sent, so this one can only be withdrawn.";

/** Drafts again every study that shows too much. One that cannot be drafted does not stop the others. */
export const redraftTooOpen = defineCommand({
  role: "analyst",
  input: z.object({}),
  async apply(change, _input, { destination }) {
    const { tx } = change;
    const studies = await tx.publication.findMany({
      where: { ...TOO_OPEN, destination: destination.id, NOT: { status: "WITHDRAWING" } },
      select: { name: true, versionId: true, release: { select: { stack: true, number: true } } },
      orderBy: { id: "asc" },
    });
    const result: BulkResult = { done: [], skipped: [] };

    const versions = await loadVersions(tx, [...new Set(studies.flatMap(({ versionId }) => versionId ?? []))]);
    await openDrafts(change, versions, destination.id);
    for (const { survey, version } of versions) {
      const basis = draftBasis(survey, version);
      if (basis.allowed) result.done.push(version.name);
      else result.skipped.push({ name: version.name, why: basis.problem });
    }

    for (const stack of stacks) {
      const last = await lastRelease(tx, stack, destination.id);
      for (const { name, release } of studies) {
        if (release?.stack !== stack) continue;
        if (release.number < (last?.number ?? 0)) result.skipped.push({ name, why: SUPERSEDED });
        else {
          await openReleaseDraft(change, stack, destination.id);
          result.done.push(name);
        }
      }
    }
    return result;
  },
});
