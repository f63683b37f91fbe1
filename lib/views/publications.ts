import { z } from "zod";
import type { Tx } from "@/lib/db/client";
import {
  storedClassification,
  storedFinishedFiles,
  storedLeftOut,
  type FinishedFile,
  type LeftOutFile,
} from "@/lib/db/stored";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import { EXPOSED, MAY_BE_IN_CATALOG } from "@/lib/publication/exposure";
import { recordChanges, type RecordChange } from "@/lib/record/record-changes";
import { surveyKeyOf } from "@/lib/record/survey-metadata";
import type { Classification } from "@/lib/text/classification";
import { groupBy } from "@/lib/text/group-by";
import { oneOfParam, pageParam, textParam, windowOf, type Extent, type Page } from "./filters";
import { latestRun, type RunRow } from "./runs";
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
  "withdrawn",
  "replaced",
  "discarded",
] as const;
export type Stage = (typeof stages)[number];

export function stageOf({ status, digest, problem }: Pick<Publication, "status" | "digest" | "problem">): Stage {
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

export type PublicationRow = Pick<Publication, "id" | "idno" | "signedBy" | "updatedAt" | "problem"> & {
  name: string;
  stage: Stage;
  classification: Classification;
};

export type PublicationList = Page<PublicationRow> & { counts: Partial<Record<Stage, number>> };

export async function listPublications(
  db: Tx,
  destination: string,
  filter: PublicationFilter,
  extent: Extent = "page",
): Promise<PublicationList> {
  const where = { destination, version: await matching(db, filter.q) };
  const all = await db.publication.findMany({
    where,
    select: { id: true, status: true, digest: true, problem: true },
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
    omit: { record: true, files: true, leftOut: true },
    include: { version: { select: { name: true } } },
  });
  const place = new Map(ids.map((id, index) => [id, index]));
  const rows = shown
    .sort((a, b) => (place.get(a.id) ?? 0) - (place.get(b.id) ?? 0))
    .map((one) => ({
      ...one,
      name: one.version.name,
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

/** Stacked versions that have never been drafted. A superseded one is drafted only from its own page. */
export async function listUndrafted(
  db: Tx,
  destination: string,
  filter: PublicationFilter,
): Promise<Page<{ id: string; name: string; classification: Classification }>> {
  const where: Prisma.VersionWhereInput = {
    AND: await matching(db, filter.q),
    current: { decided: true },
    publications: { none: { destination, status: { not: "DISCARDED" } } },
  };
  const total = await db.version.count({ where });
  const { page, ...window } = windowOf(filter.page, total, "page");
  const versions =
    filter.stage === "ready"
      ? await db.version.findMany({
          where,
          orderBy: { id: "asc" },
          ...window,
          select: { id: true, name: true, classification: true },
        })
      : [];
  return {
    rows: versions.map((version) => ({
      ...version,
      classification: storedClassification.parse(version.classification),
    })),
    total,
    page,
  };
}

export type PublicationDetail = Omit<Publication, "files" | "leftOut" | "classification"> & {
  name: string;
  stage: Stage;
  classification: Classification;
  files: FinishedFile[];
  leftOut: LeftOutFile[];
  folder: string;
  dataPath: string | null;
  /** The key of its row in the survey metadata, and whether that row exists. */
  series: { country: string; survey: string; hasRow: boolean };
  approvedBy: string | null;
  /** Its files have changed, and a job is finding out whether that matters. */
  isStale: boolean;
  isExposed: boolean;
  mayBeInCatalog: boolean;
  /** The latest job that worked on its study. */
  run: RunRow | null;
  /** The version's open publication, when that is another one. */
  successorId: number | null;
};

export async function describePublication(db: Tx, id: number): Promise<PublicationDetail | null> {
  const found = await db.publication.findUnique({
    where: { id },
    include: {
      version: { select: { name: true, path: true, dataPath: true, filesToken: true, survey: true } },
      revision: { select: { approvedBy: true } },
    },
  });
  if (!found) return null;
  const { version, revision, ...publication } = found;
  const { versionId, destination } = publication;
  const series = { country: version.survey.country, survey: surveyKeyOf(version.survey.name) };
  const is = async (where: Prisma.PublicationWhereInput): Promise<boolean> =>
    (await db.publication.count({ where: { id, ...where } })) > 0;
  const successor = await db.publication.findFirst({
    where: { versionId, destination, open: true, id: { not: id } },
    select: { id: true },
  });

  return {
    ...publication,
    name: version.name,
    stage: stageOf(publication),
    classification: storedClassification.parse(publication.classification),
    files: storedFinishedFiles.parse(publication.files),
    leftOut: storedLeftOut.parse(publication.leftOut),
    folder: version.path,
    dataPath: version.dataPath,
    series: { ...series, hasRow: (await db.metadataRow.count({ where: series })) > 0 },
    approvedBy: revision.approvedBy,
    isStale: publication.open && publication.digest !== null && publication.filesToken !== version.filesToken,
    isExposed: await is(EXPOSED),
    mayBeInCatalog: await is(MAY_BE_IN_CATALOG),
    run: await latestRun(db, { subject: versionId }),
    successorId: successor?.id ?? null,
  };
}

export type Difference = { id: number; name: string; changes: RecordChange[] };

/** Against the version's last confirmed publication, or else that of another version of its survey. */
export async function differenceFromLast(db: Tx, publication: PublicationDetail): Promise<Difference | null> {
  const { id, destination, versionId } = publication;
  const latest = (version: Prisma.VersionWhereInput) =>
    db.publication.findFirst({
      where: { destination, version, id: { not: id }, publishedAt: { lt: publication.publishedAt ?? new Date() } },
      orderBy: { publishedAt: "desc" },
      include: { version: { select: { name: true } } },
    });
  const last =
    (await latest({ id: versionId })) ?? (await latest({ survey: { versions: { some: { id: versionId } } } }));
  if (!last?.record || !publication.record) return null;

  const contentOf = (one: {
    record: string | null;
    accessPolicy: string | null;
    classification: string;
    files: unknown;
  }): object => ({
    classification: one.classification,
    "access policy": one.accessPolicy,
    ...(JSON.parse(one.record ?? "{}") as object),
    files: Object.fromEntries(
      storedFinishedFiles
        .parse(one.files)
        .map(({ fileName, title, author, sha256 }) => [
          fileName,
          `${title}, by ${author}, SHA-256 ${sha256.slice(0, 12)}`,
        ]),
    ),
  });
  return { id: last.id, name: last.version.name, changes: recordChanges(contentOf(last), contentOf(publication)) };
}
