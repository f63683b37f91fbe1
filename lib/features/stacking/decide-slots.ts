import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { defineCommand, identifier, manyOf, optionalReason, requiredReason } from "@/lib/core/command";
import type { AuditType } from "@/lib/core/db/audit";
import type { Change } from "@/lib/core/db/change";
import { updateRows } from "@/lib/core/db/update-rows";
import { stacks } from "@/lib/core/surveys/stacks";
import type { LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import { loadYears, type LoadedSlot } from "./load-years";
import { isProposed, mayStack, rankCandidates, type Eligible } from "./rules";
import { isRoutineChange, needsPerson, seenAfter } from "./slot-state";

const shownSlot = z.object({ id: identifier, digest: z.string() });
export type ShownSlot = z.infer<typeof shownSlot>;

type Decision = { slot: LoadedSlot; stacked: Eligible[]; override: boolean; reason: string | null };

/** Approves the proposal of each named slot. That removes an override, and in a contested slot picks the proposed survey. */
export const approveSlots = defineCommand({
  role: "analyst",
  input: z.object({ slots: manyOf(shownSlot), reason: optionalReason }),
  async apply(change, { slots, reason }) {
    const found = (await lookUp(change, slots)).map(unchanged);
    const open = found.filter((slot) => slot.override || needsPerson(slot.assessment.state));
    const empty = found.find((slot) => slot.assessment.state === "empty");
    if (empty)
      throw refusal(
        "NOTHING_PROPOSED",
        `Nothing is proposed for ${empty.id}. ${empty.assessment.note}`,
        "Nothing was saved.",
      );
    return {
      approved: await save(
        change,
        open.map((slot) => proposalOf(slot, reason)),
      ),
    };
  },
});

/** Approves the changes that the rule decides by itself, and says why it skipped the others. */
export const approveRoutineSlots = defineCommand({
  role: "analyst",
  input: z.object({ slots: manyOf(shownSlot) }),
  async apply(change, { slots }) {
    const decisions: Decision[] = [];
    const skipped: { name: string; why: string }[] = [];
    for (const { slot, shown } of await lookUp(change, slots)) {
      const { digest, contested, note } = slot.assessment;
      if (digest !== shown.digest) skipped.push({ name: slot.id, why: staleness(slot) });
      else if (isRoutineChange(slot.assessment)) decisions.push(proposalOf(slot, null));
      else
        skipped.push({
          name: slot.id,
          why: contested ? "Different surveys share this slot, so a person must pick one." : note,
        });
    }
    return { approved: await save(change, decisions), skipped };
  },
});

/** The stacking half of approving a version and its stacking together. Contested and overridden slots are left. */
export async function approveSlotsWonBy(change: Change, revisionIds: string[]): Promise<void> {
  const { slots } = await loadYears(change.tx, { versions: { some: { currentId: { in: revisionIds } } } });
  const approved = new Set(revisionIds);
  const won = slots.filter(
    ({ assessment }) => isRoutineChange(assessment) && approved.has(assessment.proposed?.revision.id ?? ""),
  );
  await save(
    change,
    won.map((slot) => proposalOf(slot, null)),
  );
}

/** Gives a contested slot to one survey. The rule goes on choosing that survey's version. */
export const pickSurvey = defineCommand({
  role: "analyst",
  input: z.object({ slot: shownSlot, surveyId: identifier, reason: optionalReason }),
  async apply(change, { slot: shown, surveyId, reason }) {
    const { slot, sameYear } = await lookUpOne(change, shown);
    const best = rankCandidates(slot.id, sameYear, [surveyId]).find(isProposed);
    if (best?.survey.id !== surveyId) {
      throw refusal(
        "NOT_ELIGIBLE",
        `${surveyId} has no version that the rule would stack in ${slot.id}.`,
        "Approve one first.",
      );
    }
    return { approved: await save(change, [{ slot, stacked: [best], override: false, reason }]) };
  },
});

/** Stacks exactly these versions, or none, until someone removes the override. */
export const overrideSlot = defineCommand({
  role: "analyst",
  input: z.object({ slot: shownSlot, versionIds: manyOf(identifier), reason: requiredReason }),
  async apply(change, { slot: shown, versionIds, reason }) {
    const { slot } = await lookUpOne(change, shown);
    const stacked = [...new Set(versionIds)].map((id): Eligible => {
      const candidate = slot.assessment.candidates.find(({ version }) => version.id === id);
      if (!candidate)
        throw refusal(
          "NOT_ELIGIBLE",
          `A version that you named does not belong to ${slot.id}.`,
          "Name only versions of that slot.",
        );
      const { revision, survey, version } = candidate;
      if (revision && mayStack(survey)) return { survey, version, revision };
      throw refusal("NOT_ELIGIBLE", `${version.name} cannot be stacked. ${candidate.reason}`, "Nothing was saved.");
    });
    if (new Set(stacked.map(({ survey }) => survey.id)).size < stacked.length) {
      throw refusal(
        "SAME_SURVEY_TWICE",
        "Two versions of one survey would count its people twice.",
        "Choose one version of each survey.",
      );
    }
    return { approved: await save(change, [{ slot, stacked, override: true, reason }]) };
  },
});

type Found = { slot: LoadedSlot; shown: ShownSlot; surveys: LoadedSurvey[] };

async function lookUp({ tx }: Change, shownSlots: ShownSlot[]): Promise<Found[]> {
  const unique = new Map(shownSlots.map((shown) => [shown.id, shown]));
  const { surveys, slots } = await loadYears(tx, { slotId: { in: [...unique.keys()] } });
  const known = new Map(slots.map((slot) => [slot.id, slot]));
  return [...unique.values()].map((shown) => {
    const slot = known.get(shown.id);
    if (!slot) throw refusal("UNKNOWN_SLOT", `There is no slot ${shown.id}.`, "Write it like THA-2021-Q2 or KEN-2016.");
    return { slot, shown, surveys };
  });
}

async function lookUpOne(change: Change, shown: ShownSlot): Promise<{ slot: LoadedSlot; sameYear: LoadedSurvey[] }> {
  const [found] = (await lookUp(change, [shown])) as [Found];
  return { slot: unchanged(found), sameYear: found.surveys };
}

function unchanged({ slot, shown }: Found): LoadedSlot {
  if (slot.assessment.digest === shown.digest) return slot;
  throw refusal("STALE", `${staleness(slot)} Nothing was saved.`, "Look at it again, then decide.");
}

function staleness({ id, decidedBy, assessment }: LoadedSlot): string {
  const last = decidedBy ? ` Its last decision is by ${decidedBy}, who chose ${names(assessment.decided)}.` : "";
  return `${id} changed since you looked.${last}`;
}

const names = (entries: Eligible[]): string => listed(entries.map(({ version }) => version.name)) || "nothing";

const proposalOf = (slot: LoadedSlot, reason: string | null): Decision => ({
  slot,
  stacked: slot.assessment.proposed ? [slot.assessment.proposed] : [],
  override: false,
  reason,
});

function actOf(slot: LoadedSlot, override: boolean): [type: AuditType, verb: string] {
  if (override) return ["slot.overridden", "overrode"];
  return slot.override ? ["slot.override-lifted", "removed the override of"] : ["slot.approved", "approved"];
}

async function save(change: Change, decisions: Decision[]): Promise<string[]> {
  if (decisions.length === 0) return [];
  const { tx, by, now } = change;
  const revisionIds = (entries: Eligible[]): string[] => entries.map(({ revision }) => revision.id);

  const leaving = decisions.flatMap(({ slot }) => revisionIds(slot.assessment.decided));
  await tx.revision.updateMany({ where: { id: { in: leaving } }, data: { decided: false } });
  const entering = decisions.flatMap(({ stacked }) => revisionIds(stacked));
  await tx.revision.updateMany({ where: { id: { in: entering } }, data: { decided: true } });

  const rows = decisions.map(({ slot: { id, assessment }, stacked, override, reason }) => {
    return { id, decidedBy: by, decidedAt: now, override, reason, seen: seenAfter(assessment.candidates, stacked) };
  });
  await updateRows(tx, "Slot", rows);

  for (const { slot, stacked, override, reason } of decisions) {
    const { decided, candidates } = slot.assessment;
    const [type, verb] = actOf(slot, override);
    change.audit({
      type,
      subject: slot.id,
      surveyId: (stacked[0] ?? decided[0] ?? candidates[0])?.survey.id,
      summary: `${verb} ${slot.id}: ${names(stacked)}${decided.length > 0 ? ` instead of ${names(decided)}` : ""}`,
      reason,
      details: { before: revisionIds(decided), after: revisionIds(stacked) },
    });
  }

  for (const subject of stacks) change.request({ job: "stack", subject });
  return decisions.map(({ slot }) => slot.id);
}
