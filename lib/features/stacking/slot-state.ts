import { digestOf } from "@/lib/base/digest";
import { listed } from "@/lib/base/format";
import { approvedRevision, countsAs, isApproved, type SurveyState } from "@/lib/core/surveys/survey-state";
import { isProposed, mayStack, rankCandidates, type Candidate, type Contender, type Eligible } from "./rules";

export const slotStates = ["contested", "pending", "override-outdated", "overridden", "stacked", "empty"] as const;
export type SlotState = (typeof slotStates)[number];

/** What the grid shows beside a slot's state. A mixed slot has Official Use data beside its Confidential data. */
export type SlotMark = "light" | "confidential" | "mixed" | "fallback" | "excluded";

/** What is saved about the last decision, beside the revisions that it marked. */
export type SavedSlot = { id: string; decidedBy: string | null; override: boolean; seen: string[] };

export type SlotAssessment = {
  state: SlotState;
  note: string;
  /** Different surveys were discovered for it, so it is never approved in bulk. */
  contested: boolean;
  flags: string[];
  marks: SlotMark[];
  candidates: Candidate[];
  proposed: Eligible | null;
  decided: Eligible[];
  /** Names what a person was shown, so that a decision made on a stale page is refused. */
  digest: string;
};

const decidedIn = (survey: SurveyState): Eligible[] =>
  survey.versions.flatMap((version) =>
    version.revisions
      .filter(isApproved)
      .filter((revision) => revision.decided)
      .map((revision) => ({ survey, version, revision })),
  );

const names = (entries: readonly Contender[]): string => listed(entries.map((entry) => entry.version.name));

/** What a decision to stack these has considered: the slot's surveys, the newest version of each, and their own files. */
export function seenAfter(candidates: readonly Candidate[], stacked: readonly Eligible[]): string[] {
  const surveys = new Set(candidates.map((candidate) => candidate.survey).filter(mayStack));
  return [
    ...[...surveys].flatMap((survey) => [survey.id, survey.versions[0]?.id ?? survey.id]),
    ...stacked.flatMap(({ version }) => [`file ${version.current?.id}`, `approval ${approvedRevision(version)?.id}`]),
  ];
}

function judgeOverride(
  { decidedBy, seen }: SavedSlot,
  candidates: readonly Candidate[],
  decided: readonly Eligible[],
): [SlotState, string] {
  // Withholding a survey, or losing its data, takes a version out of the decision that chose it.
  const takenOut = candidates.filter(
    ({ version }) =>
      version.revisions.some(({ id }) => seen.includes(`approval ${id}`)) &&
      !decided.some((entry) => entry.version === version),
  );
  const chosen = [...decided, ...takenOut];
  const choice = `${decidedBy} chose to ${chosen.length > 0 ? `stack ${names(chosen)}` : "leave it empty"}.`;
  const undecided = takenOut.filter(({ survey }) => mayStack(survey));
  if (undecided.length > 0)
    return ["override-outdated", `${choice} Since then, ${names(undecided)} left the stacks. Decide again.`];
  if (seenAfter(candidates, decided).some((id) => !seen.includes(id)))
    return ["override-outdated", `Newer data has arrived since ${choice}`];
  return ["overridden", [choice, ...takenOut.map(({ survey }) => `${survey.id} is withheld.`)].join(" ")];
}

export function assessSlot(slot: SavedSlot, sameYear: readonly SurveyState[]): SlotAssessment {
  // A withheld survey still counts as a rival, or withholding the mainland would give its slot to an island.
  const rivals = sameYear.filter((survey) => survey.slotId === slot.id && !survey.panel);
  const surveys = rivals.filter(mayStack);
  const decided = surveys.flatMap(decidedIn);
  const contested = rivals.length > 1;
  const candidates = rankCandidates(
    slot.id,
    sameYear,
    decided.map((entry) => entry.survey.id),
  );
  const proposed = candidates.find(isProposed) ?? null;

  function conclude(): [SlotState, string] {
    if (slot.override) return judgeOverride(slot, candidates, decided);
    const isUndecided = decided.length === 0 || surveys.some((survey) => !slot.seen.includes(survey.id));
    if (contested && proposed && isUndecided) {
      return ["contested", `${listed(rivals.map((survey) => survey.name))} share this slot. Pick one, or stack both.`];
    }
    const [stacked] = decided;
    if (!proposed) {
      return stacked
        ? ["pending", `${names(decided)} will leave the stacks, because the year now has full GLD data.`]
        : ["empty", whyEmpty(candidates)];
    }
    if (!stacked) return ["pending", `${proposed.version.name} will be stacked.`];
    if (stacked.revision === proposed.revision)
      return ["stacked", `${proposed.version.name} is stacked. ${proposed.reason}`];
    return stacked.version === proposed.version
      ? ["pending", `The new data file of ${proposed.version.name} will replace the old one.`]
      : ["pending", `${proposed.version.name} will replace ${names(decided)}.`];
  }

  const [state, note] = conclude();
  const shown = candidates.map(({ version, revision }) => [version.id, revision?.id, revision && countsAs(revision)]);
  const digest = digestOf([slot.override, decided.map((entry) => entry.revision.id), proposed?.revision.id, shown]);
  return {
    state,
    note,
    contested,
    flags: flagsOf(slot.id, sameYear),
    marks: marksOf(slot, decided, candidates),
    candidates,
    proposed,
    decided,
    digest,
  };
}

function whyEmpty(candidates: readonly Candidate[]): string {
  const [first] = candidates;
  if (!first || candidates.some((candidate) => candidate.verdict === "unapproved"))
    return "No version is approved yet.";
  return first.reason;
}

function marksOf(slot: SavedSlot, decided: readonly Eligible[], candidates: readonly Candidate[]): SlotMark[] {
  const classifications = new Set(decided.map(({ revision }) => countsAs(revision)));
  const mayYetFill = candidates.some(({ verdict }) => verdict === "unapproved" || verdict === "proposed");
  const holds: Record<SlotMark, boolean> = {
    light: decided.some(({ revision }) => revision.isLight),
    confidential: classifications.has("Confidential"),
    mixed: classifications.size > 1,
    fallback: decided.some(({ survey, version }) => survey.versions[0] !== version),
    excluded: decided.length === 0 && (slot.override || !mayYetFill),
  };
  return (Object.keys(holds) as SlotMark[]).filter((mark) => holds[mark]);
}

function flagsOf(slotId: string, sameYear: readonly SurveyState[]): string[] {
  const live = sameYear.filter(
    (survey) => mayStack(survey) && survey.versions.some((version) => version.revisions.some(isApproved)),
  );
  const own = live.find((survey) => survey.slotId === slotId);
  const mixed = own && live.some((other) => (other.quarter === null) !== (own.quarter === null));
  return mixed
    ? [`${own.country} ${own.year} has both annual and quarterly data, so people may be counted twice.`]
    : [];
}

/** Bulk approval takes only changes that the rule decides by itself. */
export const isRoutineChange = ({ state, contested }: Pick<SlotAssessment, "state" | "contested">): boolean =>
  state === "pending" && !contested;

export const needsPerson = (state: SlotState): boolean =>
  state === "pending" || state === "contested" || state === "override-outdated";
