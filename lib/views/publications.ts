import { z } from "zod";
import type { Tx } from "@/lib/db/client";
import { storedClassification } from "@/lib/db/stored";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import { withdrawnWith } from "@/lib/publication/publication";
import { versionsDue } from "@/lib/publication/versions-due";
import type { Classification } from "@/lib/terms/classification";
import { groupBy } from "@/lib/text/group-by";
import { oneOfParam, pageParam, textParam, windowOf, type Extent, type Page } from "./filters";
import { matching } from "./search";

/** A publication's status as people see it, in the order of the index. */
export const stages = [
  "failed",
  "withdrawing",
  "blocked",
  "preparing",
  "draft",
  "signed",
  "sending",
  "done",
  "adopted",
  "withdrawn",
  "replaced",
  "discarded",
] as const;
export type Stage = (typeof stages)[number];

/** What a stage is told from. */
export const STAGE_FIELDS = { status: true, digest: true, problem: true, isAdopted: true, location: true } as const;

export function stageOf(publication: Pick<Publication, keyof typeof STAGE_FIELDS>): Stage {
  const { status, digest, problem, isAdopted, location } = publication;
  // Only the predecessor's word says that it is there, until the catalog check has found it.
  if (status === "PUBLISHED" && isAdopted && !location) return "adopted";
  if (status === "DRAFT") return digest ? "draft" : problem ? "blocked" : "preparing";
  const stageFor = {
    SIGNED_OFF: "signed",
    PUBLISHING: "sending",
    PUBLISHED: "done",
    FAILED: "failed",
    WITHDRAWING: "withdrawing",
    WITHDRAWN: "withdrawn",
    REPLACED: "replaced",
    DISCARDED: "discarded",
  } as const;
  return stageFor[status];
}

export const publicationFilter = z.object({ q: textParam, stage: oneOfParam([...stages, "ready"]), page: pageParam });
type PublicationFilter = z.infer<typeof publicationFilter>;

export type PublicationRow = Pick<
  Publication,
  | "id"
  | "name"
  | "idno"
  | "digest"
  | "accessPolicy"
  | "signedBy"
  | "withMonthlyRun"
  | "updatedAt"
  | "problem"
  | "location"
> & {
  stage: Stage;
  classification: Classification;
  /** Signed, and neither on its way nor finished. */
  isSendable: boolean;
  /** The idnos of the studies that go once it is live. */
  withdraws: string[];
};

export const isSendable = ({ open, signedBy, status }: Pick<Publication, "open" | "signedBy" | "status">): boolean =>
  open && signedBy !== null && status !== "PUBLISHING";

export type PublicationList = Page<PublicationRow> & { counts: Partial<Record<Stage, number>> };

/** Of versions. Releases have a screen of their own. */
export async function listPublications(
  db: Tx,
  destination: string,
  filter: PublicationFilter,
  extent: Extent = "page",
): Promise<PublicationList> {
  const where = { destination, versionId: { not: null }, version: await matching(db, filter.q) };
  const all = await db.publication.findMany({
    where,
    select: { id: true, ...STAGE_FIELDS },
    orderBy: { id: "desc" },
  });
  const byStage = groupBy(all, stageOf);
  const matches = stages
    .filter((stage) => !filter.stage || stage === filter.stage)
    .flatMap((stage) => byStage.get(stage) ?? []);
  const { page, skip, take } = windowOf(filter.page, matches.length, extent);
  const ids = matches.slice(skip, skip + take).map(({ id }) => id);

  const shown = await db.publication.findMany({
    where: { id: { in: ids } },
    omit: { record: true, dictionary: true, files: true, leftOut: true },
  });
  const place = new Map(ids.map((id, index) => [id, index]));
  const rows = shown
    .sort((a, b) => (place.get(a.id) ?? 0) - (place.get(b.id) ?? 0))
    .map((one) => ({
      ...one,
      isSendable: isSendable(one),
      withdraws: withdrawnWith(one),
      stage: stageOf(one),
      classification: storedClassification.parse(one.classification),
    }));
  return {
    rows,
    total: matches.length,
    page,
    counts: Object.fromEntries([...byStage].map(([stage, group]) => [stage, group.length])),
  };
}

export type DueVersion = { id: string; name: string; classification: Classification };

/** What the monthly job would draft. */
export async function listDue(
  db: Tx,
  destination: string,
  filter: PublicationFilter,
): Promise<Page<DueVersion> & { ids: string[] }> {
  const due = await versionsDue(db, destination);
  const where: Prisma.VersionWhereInput = { AND: await matching(db, filter.q), id: { in: due } };
  const ids = filter.q
    ? (await db.version.findMany({ where, select: { id: true }, orderBy: { id: "asc" } })).map(({ id }) => id)
    : due;
  const { page, skip, take } = windowOf(filter.page, ids.length, "page");
  const versions = await db.version.findMany({
    where: { id: { in: filter.stage === "ready" ? ids.slice(skip, skip + take) : [] } },
    orderBy: { id: "asc" },
    select: { id: true, name: true, classification: true },
  });
  const rows = versions.map((one) => ({ ...one, classification: storedClassification.parse(one.classification) }));
  return { rows, ids, total: ids.length, page };
}
