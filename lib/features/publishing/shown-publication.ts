import { z } from "zod";
import { CuratorError, refusal } from "@/lib/base/errors";
import { rowId } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import type { Prisma } from "@/lib/generated/prisma/client";
import { BRIEF, withIdsOf, type Brief } from "./publication";

/** The digest names what the person saw. */
export const shownPublication = z.object({ id: rowId, digest: z.string() });
export type ShownPublication = z.infer<typeof shownPublication>;

const include = {
  version: { select: { path: true, dataPath: true, programPath: true, files: true, filesToken: true } },
  revision: { select: { approvedBy: true } },
} satisfies Prisma.PublicationInclude;
export type FoundPublication = Prisma.PublicationGetPayload<{ include: typeof include }>;

export async function requirePublication({ tx }: Change, id: number): Promise<FoundPublication> {
  const publication = await tx.publication.findUnique({ where: { id }, include });
  if (publication) return publication;
  throw unknownPublication(id);
}

const unknownPublication = (id: number): CuratorError =>
  refusal("UNKNOWN_PUBLICATION", `There is no publication ${id}.`, "Open it from the Publications list.");

const select = {
  ...BRIEF,
  version: { select: { filesToken: true } },
  revision: { select: { approvedBy: true } },
} satisfies Prisma.PublicationSelect;
export type ShownBrief = Prisma.PublicationGetPayload<{ select: typeof select }>;

export function requireAsShown({ name, open, digest, problem, lapse }: Brief, shown: string): void {
  // Says who, when it was somebody's act that got there first.
  const why = lapse ? ` ${lapse.replace(/\.?$/, ".")}` : "";
  if (!open)
    throw refusal("CLOSED", `This publication of ${name} is finished.${why}`, "Prepare a new draft to send it again.");
  if (digest === null) {
    throw problem
      ? refusal("BLOCKED", `The draft of ${name} is blocked.`, problem)
      : refusal("NOT_PREPARED", `The draft of ${name} is still being prepared.${why}`, "Wait for it, then review it.");
  }
  if (digest !== shown)
    throw refusal(
      "STALE",
      `The draft of ${name} changed since you looked.${why}`,
      "Nothing was saved. Review it again.",
    );
}

export function requireSameFiles({ name, version, filesToken }: ShownBrief): void {
  if (!version || filesToken === version.filesToken) return;
  const message = `Files of ${name} changed, so its draft is being prepared again.`;
  throw refusal("NOT_PREPARED", message, "Wait for it, then review it.");
}

export function requireUnsigned({ signedBy }: Brief): void {
  if (signedBy) throw refusal("SIGNED", `${signedBy} has signed it off.`, "An approver can return it first.");
}

export type BulkResult = { done: string[]; skipped: { name: string; why: string }[] };

/** Those of the items that `check` does not refuse. One item's refusal does not stop the others. */
export async function passing(
  { tx }: Change,
  items: ShownPublication[],
  check: (publication: ShownBrief, digest: string) => void,
): Promise<{ passed: ShownBrief[]; result: BulkResult }> {
  const found = new Map(
    (await tx.publication.findMany({ where: withIdsOf(items), select })).map((one) => [one.id, one]),
  );
  const passed: ShownBrief[] = [];
  const skipped: BulkResult["skipped"] = [];
  for (const [id, digest] of new Map(items.map(({ id, digest }) => [id, digest]))) {
    const publication = found.get(id);
    if (!publication) throw unknownPublication(id);
    try {
      check(publication, digest);
      passed.push(publication);
    } catch (error) {
      if (!(error instanceof CuratorError)) throw error;
      skipped.push({ name: publication.name, why: error.message });
    }
  }
  return { passed, result: { done: passed.map(({ name }) => name), skipped } };
}
