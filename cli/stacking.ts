import { counted, listed } from "@/lib/base/format";
import { ANNUAL } from "@/lib/core/names/slot-id";
import { approveRoutineSlots, approveSlots, overrideSlot, type ShownSlot } from "@/lib/features/stacking/decide-slots";
import { loadYears, type LoadedSlot } from "@/lib/features/stacking/load-years";
import { needsPerson } from "@/lib/features/stacking/slot-state";
import { requireVersion } from "@/lib/features/surveys/find-version";
import type { Session } from "./session";
import { print, printJson, printTable, tell } from "./terminal";

export async function listSlots({ db }: Session, json: boolean): Promise<void> {
  const { slots } = await loadYears(db);
  if (!json) {
    const rows = slots.map(({ id, assessment }) => [
      id,
      assessment.state,
      decidedNames(assessment).join(", "),
      assessment.note,
    ]);
    return printTable(["Slot", "State", "Stacked", "Why"], rows);
  }
  printJson(
    slots.map(({ id, country, year, quarter, override, reason, decidedBy, assessment }) => ({
      slot: id,
      country,
      year,
      quarter: quarter ?? ANNUAL,
      state: assessment.state,
      note: assessment.note,
      contested: assessment.contested,
      flags: assessment.flags,
      proposal: assessment.proposed ? [assessment.proposed.version.name] : [],
      decision: decidedNames(assessment),
      decided_by: decidedBy,
      override,
      reason,
      candidates: assessment.candidates.map(({ version, verdict, reason }) => ({
        version: version.name,
        verdict,
        reason,
      })),
    })),
  );
}

const decidedNames = ({ decided }: LoadedSlot["assessment"]): string[] => decided.map(({ version }) => version.name);

const shown = ({ id, assessment }: LoadedSlot): ShownSlot => ({ id, digest: assessment.digest });

/** A slot that does not exist is passed on as it is, for the command to refuse. */
async function named({ db }: Session, names: string[]): Promise<ShownSlot[]> {
  const ids = names.map((name) => name.toUpperCase());
  const { slots } = await loadYears(db, { slotId: { in: ids } });
  return ids.map((id) => slots.filter((slot) => slot.id === id).map(shown)[0] ?? { id, digest: "" });
}

export async function approveNamedSlots(session: Session, names: string[], as: string): Promise<void> {
  const { result } = await session.act(as, approveSlots, { slots: await named(session, names) });
  print(result.approved.length > 0 ? `Approved ${listed(result.approved)}.` : "Already approved.");
}

export async function approveAllSlots(session: Session, as: string): Promise<void> {
  const { slots } = await loadYears(session.db);
  const open = slots.filter((slot) => needsPerson(slot.assessment.state));
  const { result } = await session.act(as, approveRoutineSlots, { slots: open.map(shown) });
  for (const { name, why } of result.skipped) tell(`Skipped ${name}. ${why}`);
  print(`Approved ${counted(result.approved.length, "slot")}.`);
}

export async function setSlot(
  session: Session,
  name: string,
  versionNames: string[],
  { reason, as }: { reason: string; as: string },
): Promise<void> {
  const [slot] = (await named(session, [name])) as [ShownSlot];
  const versions = [];
  for (const versionName of versionNames) versions.push((await requireVersion(session.db, versionName)).version);
  await session.act(as, overrideSlot, { slot, versionIds: versions.map(({ id }) => id), reason });
  print(`${slot.id} is set to ${listed(versions.map((version) => version.name)) || "nothing"}.`);
}
