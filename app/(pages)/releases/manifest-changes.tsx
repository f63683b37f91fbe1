import type { ReactNode } from "react";
import { slotHref } from "@/app/_ui/href";
import { Link } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { DiffLine, Identifier } from "@/app/_ui/text";
import { groupBy } from "@/lib/base/collections";
import { capitalized, counted, formatNumber, listed } from "@/lib/base/format";
import {
  rowsOf,
  type ManifestDifference,
  type ManifestEntry,
  type SlotDifference,
} from "@/lib/features/publishing/releases/manifest";

/** "3 slots added, 1 slot removed and a revised dictionary". */
export function summaryOf({ slots, columns, isRecast }: ManifestDifference): string {
  const parts = [...groupBy(slots, ({ change }) => change)].map(
    ([change, group]) => `${counted(group.length, "slot")} ${change}`,
  );
  if (columns.length > 0) parts.push(`${counted(columns.length, "column")} changed`);
  else if (isRecast) parts.push("a revised dictionary");
  return listed(parts) || "nothing";
}

const line = (sign: "+" | "−", { version, sha256 }: ManifestEntry): ReactNode => (
  <DiffLine key={sign + version} sign={sign}>
    <Identifier>
      {version} <span className="text-muted">{sha256?.slice(0, 8)}</span>
    </Identifier>
  </DiffLine>
);

function rowChange({ before, after }: SlotDifference): string {
  if ([...before, ...after].some(({ rows }) => rows === null)) return "Not known";
  const change = rowsOf(after) - rowsOf(before);
  return `${change < 0 ? "−" : "+"}${formatNumber(Math.abs(change))}`;
}

export const SlotChanges = ({ slots }: { slots: SlotDifference[] }): ReactNode =>
  slots.length > 0 && (
    <PlainTable
      label="Slots that differ"
      columns={["Slot", "Change", "Version and hash", { title: "Rows", number: true }]}
      rows={slots.map((slot) => [
        <Link key="slot" href={slotHref(slot.slot)} className="link font-mono whitespace-nowrap">
          {slot.slot}
        </Link>,
        capitalized(slot.change),
        [...slot.before.map((one) => line("−", one)), ...slot.after.map((one) => line("+", one))],
        rowChange(slot),
      ])}
    />
  );

export const ColumnChanges = ({ columns }: Pick<ManifestDifference, "columns">): ReactNode =>
  columns.length > 0 && (
    <PlainTable
      label="Columns that differ"
      columns={["Column", "Change"]}
      rows={columns.map(({ name, change }) => [
        <span key="name" className="font-mono">
          {name}
        </span>,
        capitalized(change),
      ])}
    />
  );
