import { z } from "zod";
import { containsText } from "@/lib/base/searchable";
import { auditTypes, type AuditType } from "@/lib/core/db/audit";
import type { Tx } from "@/lib/core/db/client";
import { dayParam, oneOfParam, pageParam, textParam, windowOf, type Extent, type Page } from "@/lib/core/paging";
import { contains, matching } from "@/lib/features/surveys/search";
import type { AuditEvent, Prisma } from "@/lib/generated/prisma/client";

export const auditFilter = z.object({
  actor: textParam,
  by: oneOfParam(["people", "jobs"]),
  subject: textParam,
  type: oneOfParam(Object.keys(auditTypes) as AuditType[]),
  from: dayParam,
  to: dayParam,
  page: pageParam,
});

async function list(
  db: Tx,
  where: Prisma.AuditEventWhereInput,
  wanted: number,
  extent: Extent,
): Promise<Page<AuditEvent>> {
  const total = await db.auditEvent.count({ where });
  const { page, ...window } = windowOf(wanted, total, extent);
  return { rows: await db.auditEvent.findMany({ where, orderBy: { id: "desc" }, ...window }), total, page };
}

/** Events name one survey in several ways: by a version's name or id, by its table, or by its slot. */
async function about(db: Tx, text: string): Promise<Prisma.AuditEventWhereInput[]> {
  const versions = await db.version.findMany({
    where: await matching(db, text),
    select: { id: true, name: true, survey: { select: { id: true, slotId: true } } },
  });
  const subjects = new Set(versions.flatMap(({ id, name, survey }) => [id, name, survey.id, survey.slotId]));
  return [{ subject: contains(text) }, { subject: { in: [...subjects] } }];
}

async function actorsNamed(db: Tx, text: string): Promise<string[]> {
  const actors = await db.auditEvent.groupBy({ by: ["actor"] });
  return actors.map(({ actor }) => actor).filter((actor) => containsText(actor, text));
}

export async function listAudit(
  db: Tx,
  filter: z.infer<typeof auditFilter>,
  extent: Extent = "page",
): Promise<Page<AuditEvent>> {
  const { actor, by, subject, type, from, to } = filter;
  const where: Prisma.AuditEventWhereInput = {
    type,
    actor: actor ? { in: await actorsNamed(db, actor) } : undefined,
    OR: subject ? await about(db, subject) : undefined,
    runId: by && (by === "people" ? null : { not: null }),
    at: { gte: from && `${from}T00:00:00.000Z`, lte: to && `${to}T23:59:59.999Z` },
  };
  return list(db, where, filter.page, extent);
}

/** Events about any of these, such as a version, its survey and its slot. */
export const listHistory = (db: Tx, subjects: string[], page: number): Promise<Page<AuditEvent>> =>
  list(db, { subject: { in: subjects } }, page, "page");

export const listComments = (db: Tx, versionName: string): Promise<AuditEvent[]> =>
  db.auditEvent.findMany({
    where: { subject: versionName, type: { in: ["version.commented", "version.returned"] } },
    orderBy: { id: "asc" },
  });
