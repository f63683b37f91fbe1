import { formatDay, withFullStop } from "@/lib/base/format";
import type { LogEntry, NewEntry, Restriction } from "@/lib/core/surveys/restriction-entry";
import type { RevisionState, SurveyState, VersionState } from "@/lib/core/surveys/survey-state";

// What a restriction is: an entry in a log that makes a survey, a series or a country count as Confidential. A
// withholding is an entry too, and keeps a survey out of both stacks. Everything else is calculated from the log. Its
// ids give the order of events, so no clocks are compared.

export const scopes = ["survey", "series", "country"] as const;
export type Scope = (typeof scopes)[number];

export const isInForce = ({ endedIn }: Restriction): boolean => endedIn === null;

export type Named = Pick<SurveyState, "id" | "country" | "name">;
export type Reach = Pick<LogEntry, "country" | "series" | "surveyId">;

export const reachOf = ({ id, country, name }: Named, scope: Scope): Reach => ({
  country,
  series: scope === "series" ? name : null,
  surveyId: scope === "survey" ? id : null,
});

export const describeReach = ({ country, series, surveyId }: Reach): string =>
  surveyId ?? (series ? `every ${series} of ${country}` : `every survey of ${country}`);

export const scopeOf = ({ surveyId, series }: Reach): Scope => (surveyId ? "survey" : series ? "series" : "country");

export const verbOf = (kind: NewEntry["kind"]): string => (kind === "withholding" ? "withheld" : "restricted");

/** Who, what, when and why, as a sentence. */
export function describeRestriction({ kind, by, at, cause, ...reach }: NewEntry): string {
  const what = `${verbOf(kind)} ${describeReach(reach)}`;
  return `${by} ${what} on ${formatDay(at)}: ${withFullStop(cause)}`;
}

const wordsOf = (name: string): string[] => name.split(/[-_]/);

/** PLFS-URBAN-PANEL follows the people of PLFS. */
const isPanelOf = (panel: string[], series: string[]): boolean =>
  panel.includes("PANEL") && series.every((word) => panel.includes(word));

function isSameSeries(one: string, other: string): boolean {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  return a.join() === b.join() || isPanelOf(a, b) || isPanelOf(b, a);
}

export const covers = ({ country, series, surveyId }: Reach, survey: Named): boolean =>
  country === survey.country &&
  (surveyId === null || surveyId === survey.id) &&
  (series === null || isSameSeries(series, survey.name));

/** The log's restrictions and withholdings, each with its end. */
export function withEnds(log: readonly LogEntry[]): Restriction[] {
  const ends = new Map(log.flatMap(({ kind, follows, id }) => (kind === "end" ? [[follows, id] as const] : [])));
  return log.flatMap((entry) => (entry.kind === "end" ? [] : { ...entry, endedIn: ends.get(entry.id) ?? null }));
}

export type Restricted = Pick<SurveyState, "restrictions" | "withholdings" | "withheldReason">;

/** What a log, oldest first, says of one survey. */
export function restrictionsOf(survey: Named, log: readonly Restriction[]): Restricted {
  const own = log.filter((entry) => covers(entry, survey));
  const restrictions = own.filter(({ kind }) => kind === "restriction");
  const withholdings = own.filter(({ kind }) => kind === "withholding");
  return { restrictions, withholdings, withheldReason: withholdings.findLast(isInForce)?.cause ?? null };
}

/** An approval answers only the restrictions that came before it. Ending a restriction reopens nothing. */
export const restrictedSince = (restrictions: readonly Restriction[], approvedAfter: number): Restriction[] =>
  restrictions.filter(({ id }) => id > approvedAfter);

/** Those that had not ended when the version arrived, and since which nobody has confirmed it as Official Use. */
export function unansweredRestrictions({ restrictions }: SurveyState, version: VersionState): Restriction[] {
  const confirmations = version.revisions.map(({ approval }) =>
    approval?.classification === "Official Use" ? approval.approvedAfter : 0,
  );
  return restrictedSince(restrictions, Math.max(0, ...confirmations)).filter(
    ({ endedIn }) => endedIn === null || endedIn > version.arrivedAfter,
  );
}

/** The entries of the log that keep a revision's rows from being shared as Official Use. */
export function closedBy(survey: SurveyState, version: VersionState, { approval }: RevisionState): Restriction[] {
  const since = approval?.classification === "Official Use" ? approval.approvedAfter : 0;
  const restrictions = approval ? restrictedSince(survey.restrictions, since) : unansweredRestrictions(survey, version);
  return [...survey.withholdings.filter(isInForce), ...restrictions];
}

/** A revision that nobody has approved is closed only by a restriction: the predecessor may have published it. */
export const isClosed = (survey: SurveyState, version: VersionState, revision: RevisionState): boolean =>
  revision.approval?.classification === "Confidential" || closedBy(survey, version, revision).length > 0;

/** Confirming one version as Official Use frees the survey's later ones. Only a person ends a wider restriction. */
export const endedByReopening = ({ restrictions }: SurveyState): Restriction[] =>
  restrictions.filter(isInForce).filter(({ surveyId }) => surveyId !== null);

/** What a later log holds that this one lacks. Its ends are left out, since the approvals that went with them are lost. */
export function missingFrom(log: readonly NewEntry[], later: readonly NewEntry[]): NewEntry[] {
  const keyOf = ({ kind, country, series, surveyId, cause, at }: NewEntry): string =>
    JSON.stringify([kind, country, series, surveyId, cause, at]);
  const lacking = new Map(later.filter(({ kind }) => kind !== "end").map((entry) => [keyOf(entry), entry]));
  for (const entry of log) lacking.delete(keyOf(entry));
  return [...lacking.values()]
    .map((entry) => ({ ...entry, follows: null }))
    .sort((a, b) => Number(a.at) - Number(b.at));
}
