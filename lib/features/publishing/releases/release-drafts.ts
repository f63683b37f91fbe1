import { formatDay } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { readSetting } from "@/lib/core/db/settings";
import { NO_CHOICES } from "@/lib/core/db/stored";
import { releaseName } from "@/lib/core/names/release-name";
import { mayBeReleased, stacks, type Stack } from "@/lib/core/surveys/stacks";
import { idnoOf } from "@/lib/features/publishing/catalog-record/study-record";
import { cancelDraft } from "@/lib/features/publishing/drafts/cancel-draft";
import { EXPOSED, holdingSurveys } from "@/lib/features/restriction/exposure";
import type { LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import { Prisma, type Publication } from "@/lib/generated/prisma/client";
import { releaseClassification } from "./release-record";
import { lastRelease, loadRelease, nextNumber, openRelease } from "./releases";

/** What a draft is called until its number has been sent. */
async function numbering({ tx }: Change, stack: Stack, destination: string) {
  const number = await nextNumber(tx, stack, destination);
  const name = releaseName({ stack, number });
  return { number, names: { name, subject: name, idno: idnoOf(name, await readSetting(tx, "record")) } };
}

/** Starts the stack's draft, unless it has one, and gives its id. A job then pins and exports it. */
export async function openReleaseDraft(
  change: Change,
  stack: Stack,
  destination: string,
  note: string | null = null,
): Promise<number> {
  change.request({ job: "release", subject: stack });
  const open = await openRelease(change.tx, stack, destination);
  if (open) return open.id;

  const { number, names } = await numbering(change, stack, destination);
  const { id } = await change.tx.publication.create({
    data: {
      ...names,
      destination,
      classification: releaseClassification(stack),
      choices: NO_CHOICES,
      recordDate: formatDay(change.now),
      draftedBy: change.by,
      release: { create: { stack, number, note } },
    },
  });
  return id;
}

/** Cancels any sign-off and has the draft prepared again. One whose number has been sent is followed by the next number. */
export async function startReleaseOver(
  change: Change,
  publication: Publication,
  why: string,
  pin: "keep the pin" | "pin again",
): Promise<void> {
  const { tx } = change;
  const { id, destination } = publication;
  const { stack, note } = await loadRelease(tx, id);
  if ((await cancelDraft(change, publication, why)) === "closed")
    return void (await openReleaseDraft(change, stack, destination, note));

  const { number, names } = await numbering(change, stack, destination);
  await tx.publication.update({ where: { id }, data: { ...names, release: { update: { number } } } });
  if (pin === "pin again") {
    const unpinned = { tableVersion: null, allTableVersion: null, checkedAt: null, entries: { deleteMany: {} } };
    await tx.publication.update({
      where: { id },
      data: { recordDate: formatDay(change.now), release: { update: unpinned } },
    });
  }
  change.request({ job: "release", subject: stack });
}

/** Takes back the drafts that hold a revision which may no longer go out. */
export async function reviewReleases(change: Change, surveys: readonly LoadedSurvey[]): Promise<void> {
  const { tx } = change;
  for (const stack of stacks) {
    const barred = surveys.flatMap((survey) =>
      survey.versions
        .flatMap((version) => version.revisions)
        .filter((revision) => revision.approval && !mayBeReleased(stack, survey, revision))
        .map(({ id }) => id),
    );
    if (barred.length === 0) continue;

    const holding = { stack, entries: { some: { revisionId: { in: barred } } } };
    for (const draft of await tx.publication.findMany({ where: { open: true, release: holding } }))
      await startReleaseOver(change, draft, "A survey in it was restricted or withheld.", "pin again");
  }
}

/** After a restriction or a withholding: where the newest release holds one of these surveys, the next one is drafted. */
export async function replaceExposedReleases(change: Change, surveyIds: string[]): Promise<void> {
  // The purge removes the folder of a rebuild that holds them.
  await change.tx.release.updateMany({
    where: { stack: "ouo", entries: { some: { surveyId: { in: surveyIds } } } },
    data: { rebuilt: Prisma.DbNull },
  });
  for (const stack of stacks) {
    const exposed = await change.tx.release.findMany({
      where: { stack, publication: { AND: [EXPOSED, holdingSurveys(surveyIds), { status: { not: "WITHDRAWING" } }] } },
      select: { number: true, publication: { select: { destination: true } } },
    });
    for (const { number, publication } of exposed) {
      const last = await lastRelease(change.tx, stack, publication.destination);
      if (number >= (last?.number ?? 0)) await openReleaseDraft(change, stack, publication.destination);
    }
  }
}
