import {
  approvedRevision,
  newestFirst,
  shortName,
  type ApprovedRevision,
  type SurveyState,
  type VersionState,
} from "@/lib/core/surveys/survey-state";

export type Contender = { survey: SurveyState; version: VersionState; revision: ApprovedRevision | null };
export type Eligible = Contender & { revision: ApprovedRevision };

export type Verdict =
  | "proposed"
  | "panel"
  | "withheld"
  | "unapproved"
  | "gld-preferred"
  | "other-survey-chosen"
  | "lower-version"
  | "later-name";
export type Candidate = Contender & { verdict: Verdict; reason: string };

const isLight = ({ revision, version }: Contender): boolean => (revision ?? version.current)?.isLight ?? false;

// Two surveys can share a slot and a version number; the name keeps row order from deciding.
const bestFirst = (a: Contender, b: Contender): number =>
  Number(isLight(a)) - Number(isLight(b)) ||
  newestFirst(a.version, b.version) ||
  a.survey.name.localeCompare(b.survey.name, "en");

const contendersOf = (surveys: readonly SurveyState[]): Contender[] =>
  surveys.flatMap((survey) =>
    survey.versions.map((version) => ({ survey, version, revision: approvedRevision(version) })),
  );

export const mayStack = (survey: SurveyState): boolean => !survey.panel && survey.withheldReason === null;

const isEligible = (contender: Contender): contender is Eligible =>
  contender.revision !== null && mayStack(contender.survey);

/**
 * The stacking rule. Every version of the slot in rank order, each with its reason; at most one is proposed.
 * `sameYear` is all the surveys of the slot's country and year. Where a person has picked between surveys,
 * `chosen` names theirs, and the rule only picks the version.
 */
export function rankCandidates(
  slotId: string,
  sameYear: readonly SurveyState[],
  chosen: readonly string[] = [],
): Candidate[] {
  const everyone = contendersOf(sameYear).toSorted(bestFirst);
  const fullGld = everyone.find((contender) => isEligible(contender) && !isLight(contender));
  const inSlot = everyone.filter((contender) => contender.survey.slotId === slotId);

  const allowed = inSlot.filter((contender) => isEligible(contender) && !(fullGld && isLight(contender)));
  const winner = allowed.find((contender) => chosen.includes(contender.survey.id)) ?? allowed[0];

  function judge(contender: Contender): [Verdict, string] {
    const { survey, version } = contender;
    const nameOf = (other: Contender): string =>
      other.survey === survey ? shortName(other.version) : other.version.name;

    if (survey.panel) return ["panel", "Panels are never stacked."];
    if (survey.withheldReason !== null) return ["withheld", "The survey is withheld."];
    if (!contender.revision) {
      return ["unapproved", version.current ? "It has not been approved." : "Its data has not been ingested."];
    }
    if (fullGld && isLight(contender)) {
      return ["gld-preferred", `It is GLD-Light, and ${nameOf(fullGld)} is full GLD for the same country and year.`];
    }
    if (!winner || winner === contender) {
      const newer = survey.versions.find((other) => newestFirst(other, version) < 0 && !approvedRevision(other));
      return newer
        ? ["proposed", `${shortName(newer)} is newer but not approved, so this version is used instead.`]
        : ["proposed", "It is the best approved version."];
    }
    if (winner.survey !== survey && chosen.includes(winner.survey.id)) {
      return ["other-survey-chosen", `A person picked ${winner.survey.name} for this slot.`];
    }
    return newestFirst(winner.version, version) < 0
      ? ["lower-version", `${nameOf(winner)} has a higher version number.`]
      : ["later-name", `${nameOf(winner)} has the same version number and comes first by name.`];
  }

  return inSlot.map((contender) => {
    const [verdict, reason] = judge(contender);
    return { ...contender, verdict, reason };
  });
}

export const isProposed = (candidate: Candidate): candidate is Candidate & Eligible => candidate.verdict === "proposed";
