import type { Tx } from "@/lib/db/client";
import { storedColumns } from "@/lib/db/stored";
import { dictionaryDigest } from "@/lib/dictionary/dictionary";
import type { Prisma, Publication, ReleaseEntry } from "@/lib/generated/prisma/client";
import { compareManifests, isChanged, type Manifest, type ManifestDifference } from "@/lib/record/manifest";
import type { ReleaseKey } from "@/lib/record/release-name";
import { stacks, type Stack } from "@/lib/rules/stack-content";
import { z } from "zod";

const withManifest = {
  publication: true,
  entries: { orderBy: [{ slot: "asc" }, { version: "asc" }] },
} satisfies Prisma.ReleaseInclude;

export type Release = Omit<Prisma.ReleaseGetPayload<object>, "stack" | "columns"> &
  ReleaseKey &
  Omit<Manifest, "entries"> & { publication: Publication; entries: ReleaseEntry[] };

/** The highest numbered one that matches. */
export async function findRelease(tx: Tx, where: Prisma.ReleaseWhereInput): Promise<Release | null> {
  const row = await tx.release.findFirst({
    where,
    include: withManifest,
    orderBy: [{ number: "desc" }, { id: "desc" }],
  });
  return row && { ...row, stack: z.enum(stacks).parse(row.stack), columns: storedColumns.parse(row.columns) };
}

export async function loadRelease(tx: Tx, id: number): Promise<Release> {
  const release = await findRelease(tx, { id });
  if (!release) throw new Error(`Publication ${id} is not a release.`);
  return release;
}

export const openRelease = (tx: Tx, stack: Stack, destination: string): Promise<Release | null> =>
  findRelease(tx, { stack, publication: { destination, open: true } });

export const releaseNumbered = (tx: Tx, { stack, number }: ReleaseKey, destination: string): Promise<Release | null> =>
  findRelease(tx, { stack, number, publication: { destination, status: { not: "DISCARDED" } } });

/** The last that readers could get, even if it has been withdrawn since. */
export const lastRelease = (tx: Tx, stack: Stack, destination: string, below?: number): Promise<Release | null> =>
  findRelease(tx, { stack, number: { lt: below }, publication: { destination, publishedAt: { not: null } } });

export async function nextNumber(tx: Tx, stack: Stack, destination: string): Promise<number> {
  const { _max } = await tx.release.aggregate({
    where: { stack, publication: { destination, sentAt: { not: null } } },
    _max: { number: true },
  });
  return (_max.number ?? 0) + 1;
}

export type Entry = Omit<ReleaseEntry, "releaseId">;

export async function entriesOf(tx: Tx, where: Prisma.RevisionWhereInput): Promise<Entry[]> {
  const revisions = await tx.revision.findMany({
    where,
    select: {
      id: true,
      sha256: true,
      rows: true,
      approvedBy: true,
      version: { select: { name: true, survey: { select: { id: true, slotId: true } } } },
    },
  });
  return revisions.map(({ id, sha256, rows, approvedBy, version: { name, survey } }) => ({
    slot: survey.slotId,
    version: name,
    surveyId: survey.id,
    revisionId: id,
    sha256,
    rows,
    approver: approvedBy,
  }));
}

/** What the stack held when its job last looked. Only the lake knows its columns. */
export const stackEntries = (tx: Tx, stack: Stack): Promise<Entry[]> =>
  entriesOf(tx, { stackEntries: { some: { stack } } });

/** From a release, or from nothing, to these entries under today's dictionary. */
export function changesSince(release: Manifest | null, entries: Entry[]): ManifestDifference {
  const since = release ?? { entries: [], columns: [], dictionaryDigest: null };
  return compareManifests(since, { entries, columns: since.columns, dictionaryDigest });
}

/** Null when there is something. A release that was withdrawn, lost or is unverified may be made again, if a person asks. */
export function whyNothingToRelease(last: Release | null, entries: Entry[]): string | null {
  if (entries.length === 0) return "The stack is empty, so there is nothing to release.";
  if (last?.publication.status !== "PUBLISHED" || last.publication.isAdopted) return null;
  if (isChanged(changesSince(last, entries))) return null;
  return `The stack has not changed since V${last.number}, so there is nothing to release.`;
}
