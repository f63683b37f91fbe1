import type { ReactNode } from "react";
import { Folded } from "@/app/_ui/folded";
import { counted, listed } from "@/lib/base/format";
import type { ChangedRecord } from "@/lib/features/metadata/changing-records";

export function ChangedRecords({ records }: { records: ChangedRecord[] }): ReactNode {
  if (records.length === 0) return <p>No catalog record changes.</p>;
  const live = records.filter((record) => record.isLive);
  return (
    <>
      <Folded
        summary={`${counted(records.length, "catalog record")} change`}
        lines={records.map(({ name, fields }) => `The record of ${name} changes in: ${listed(fields)}`)}
      />
      <Folded
        summary={`${live.length} are in the catalog, and stay as they are there until a new draft is sent`}
        lines={live.map(({ name }) => `${name} stays as it is in the catalog until a new draft is sent`)}
      />
    </>
  );
}
