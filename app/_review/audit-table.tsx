import type { ReactNode } from "react";
import { DataTable } from "@/app/_ui/data-table";
import { hrefOf } from "@/app/_ui/href";
import { Link } from "@/app/_ui/link";
import { Pager } from "@/app/_ui/pager";
import { Tag } from "@/app/_ui/status";
import { formatTime } from "@/lib/base/format";
import { auditTypes, type AuditType } from "@/lib/core/db/audit";
import type { Page } from "@/lib/core/paging";
import type { AuditEvent } from "@/lib/generated/prisma/client";

const columns = [
  { id: "at", title: "Time", className: "w-0 whitespace-nowrap  text-muted tabular-nums" },
  { id: "what", title: "What happened", className: "wrap-anywhere" },
  { id: "type", title: "Kind", className: "w-0 whitespace-nowrap text-muted" },
  { id: "run", title: "By", className: "w-0 whitespace-nowrap" },
];

export function AuditTable({ events }: { events: Page<AuditEvent> }): ReactNode {
  const rows = events.rows.map(({ id, at, actor, runId, type, subject, summary, reason }) => ({
    id: String(id),
    cells: [
      formatTime(at),
      <>
        <span className="font-semibold">{actor}</span> {summary}.
        {reason && <q className="block whitespace-pre-wrap text-muted">{reason}</q>}
      </>,
      <Link key="type" href={hrefOf("/audit", { subject })} className="link" title={`Everything about ${subject}`}>
        {auditTypes[type as AuditType] ?? type}
      </Link>,
      runId === null ? (
        "A person"
      ) : (
        <>
          <Tag>Automated</Tag>{" "}
          <Link href={`/jobs/${runId}`} className="link">
            Run {runId}
          </Link>
        </>
      ),
    ],
  }));
  return (
    <>
      <DataTable label="Audit events" columns={columns} rows={rows} />
      <Pager page={events.page} total={events.total} />
    </>
  );
}
