import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AuditTable } from "@/app/_review/audit-table";
import { visit, type PageProps } from "@/app/_server/visit";
import { NoMatch } from "@/app/_ui/empty";
import { FilterBar, SelectFilter, TextFilter } from "@/app/_ui/filters";
import { PageHeader } from "@/app/_ui/layout";
import { counted } from "@/lib/base/format";
import { auditTypes } from "@/lib/core/db/audit";
import { auditFilter, listAudit } from "@/lib/features/operations/audit-trail";

export const metadata: Metadata = { title: "Audit" };

export default async function AuditPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { db } = await visit();
  const events = await listAudit(db, auditFilter.parse(await searchParams));
  return (
    <>
      <PageHeader
        title="Audit"
        summary={`${counted(events.total, "event")}, newest first. None can be edited or deleted.`}
      />
      <FilterBar exportAs="audit">
        <TextFilter first name="subject" label="Version, survey or slot" width="w-44" />
        <TextFilter name="actor" label="Actor" width="w-24" />
        <SelectFilter
          name="by"
          label="People or jobs"
          any="Anyone"
          options={[
            ["people", "People"],
            ["jobs", "Jobs"],
          ]}
        />
        <SelectFilter name="type" label="Kind" any="Any kind" options={Object.entries(auditTypes)} />
        <TextFilter name="from" label="From" type="date" width="w-32" />
        <TextFilter name="to" label="To" type="date" width="w-32" />
      </FilterBar>
      {events.total > 0 ? <AuditTable events={events} /> : <NoMatch clearHref="/audit" />}
    </>
  );
}
