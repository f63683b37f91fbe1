import { z } from "zod";
import type { Change } from "@/lib/db/change";
import { CuratorError, refusal } from "@/lib/errors/curator-error";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import { rowId } from "./command";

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
  throw refusal("UNKNOWN_PUBLICATION", `There is no publication ${id}.`, "Open it from the Publications list.");
}

export function requireAsShown({ name, open, digest, problem, lapse }: Publication, shown: string): void {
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
      `The draft of ${name} changed since you looked.${why} Nothing was saved.`,
      "Review it again.",
    );
}

export function requireSameFiles({ name, version, filesToken }: FoundPublication): void {
  if (!version || filesToken === version.filesToken) return;
  const message = `Files of ${name} changed, so its draft is being prepared again.`;
  throw refusal("NOT_PREPARED", message, "Wait for it, then review it.");
}

export function requireUnsigned({ signedBy }: Publication): void {
  if (signedBy) throw refusal("SIGNED", `${signedBy} has signed it off.`, "An approver can return it first.");
}

export type BulkResult = { done: string[]; skipped: { name: string; why: string }[] };

/** One item's refusal does not stop the others, so `act` must refuse before it writes. */
export async function forEachShown(
  change: Change,
  items: ShownPublication[],
  act: (publication: FoundPublication, digest: string) => Promise<unknown>,
): Promise<BulkResult> {
  const result: BulkResult = { done: [], skipped: [] };
  for (const [id, digest] of new Map(items.map(({ id, digest }) => [id, digest]))) {
    const publication = await requirePublication(change, id);
    try {
      await act(publication, digest);
      result.done.push(publication.name);
    } catch (error) {
      if (!(error instanceof CuratorError)) throw error;
      result.skipped.push({ name: publication.name, why: error.message.replace(" Nothing was saved.", "") });
    }
  }
  return result;
}
