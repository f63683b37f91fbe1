import type { Tx } from "@/lib/core/db/client";

// An export's base names the last change to the metadata before it. The audit trail then tells what each cell held.

export const METADATA_EVENTS = ["metadata.edited", "metadata.reshaped"];
const NO_CHANGE_YET = "0";

/** The time tells the event from one with the same number in another installation, or after a restore. */
const baseOf = ({ id, at }: { id: number; at: Date }): string => `${id} ${at.toISOString()}`;

export async function currentBase(db: Tx): Promise<string> {
  const last = await db.auditEvent.findFirst({ where: { type: { in: METADATA_EVENTS } }, orderBy: { id: "desc" } });
  return last ? baseOf(last) : NO_CHANGE_YET;
}

/** The id of the event that a base names. Null if the file has no base, or one that this audit trail does not know. */
export async function eventOfBase(db: Tx, base = ""): Promise<number | null> {
  if (base === NO_CHANGE_YET) return 0;
  const event = await db.auditEvent.findUnique({ where: { id: Number(/^\d{1,9}/.exec(base)?.[0] ?? 0) } });
  return event && baseOf(event) === base ? event.id : null;
}
