import { groupBy } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/format";
import { MIN_PEOPLE } from "@/lib/core/surveys/enough-people";
import { flagged, lacking, notChecked, passed, type Check, type Heading } from "./check";
import { withWeight, type Group, type Trait } from "./groups";
import { all, type Rows } from "./rows";
import type { Later, Survey } from "./survey";
import { asMeasure, MAX_NAMED, percent, sentence } from "./wording";

/** The part of a group that is `of` some trait. `name` is the group's. */
export type Share = { name: string; of: Trait; among: Rows };

/** The same share in each of several groups, counting only the members that are `known`. */
export const shareOf = (of: Trait, groups: readonly Group[], known: Rows): Share[] =>
  groups.map(({ name, rows }) => ({ name, of, among: all(rows, known) }));

/** How each group divides into parts. */
export const breakdown = (groups: readonly Group[], parts: readonly Trait[], known: Rows): Share[] =>
  groups.flatMap((group) => {
    const among = all(group.rows, known);
    return parts.map((part) => ({ name: group.name, of: part, among }));
  });

/** Sums of weights are inexact, and a share that is exactly on its limit must not fail for that. */
const ROUNDING = 1e-12;

type Test = (share: number) => boolean;

export function atLeast(limit: number): Test {
  return (share) => share >= limit - ROUNDING;
}

export function atMost(limit: number): Test {
  return (share) => share <= limit + ROUNDING;
}

/** Null for a group in which too few people have a weight. */
export function weightedShare(survey: Survey, of: Rows, among: Rows): Later<number | null> {
  const [part, whole] = [survey.weigh(all(of, among)), survey.weigh(among)];
  const members = survey.count(all(among, withWeight));
  return () => (survey.isEnough(members()) && whole() < Infinity ? part() / whole() : null);
}

export const tooFew = notChecked(`Fewer than ${MIN_PEOPLE} people in the group have a weight.`);

/** Up to this many shares are written out when they pass. */
const MAX_QUOTED = 3;

/** A check on weighted shares, each of which must be `sound`. Groups of too few people are left out. */
export function shareRule({ shares, sound, ...heading }: Heading & { shares: Share[]; sound: Test }): Check {
  const needs = [...new Set(shares.flatMap(({ of, among }) => [...of.rows.needs, ...among.needs])), "weight"];
  return {
    ...heading,
    prepare(survey) {
      const asked = shares.map(({ name, of, among }) => ({ name, of, share: weightedShare(survey, of.rows, among) }));
      return () => {
        const found = asked.map((one, place) => ({ ...one, place, share: one.share() })).filter(isKnown);
        const unchecked = lacking(survey, needs) ?? (found.length === 0 ? tooFew : null);
        if (unchecked) return unchecked;

        const unsound = found.filter(({ share }) => !sound(share));
        if (unsound.length > 0) {
          // A share is known by its place in the rule, since its name may be reworded.
          const faults = unsound.map(({ place }) => String(place));
          return flagged(quoted(unsound), null, { faults, measures: unsound.map(({ share }) => asMeasure(share)) });
        }
        return passed(found.length <= MAX_QUOTED ? quoted(found) : spanned(found));
      };
    },
  };
}

type Found = { place: number; name: string; of: Trait; share: number };

const isKnown = (found: Omit<Found, "share"> & { share: number | null }): found is Found => found.share !== null;

function spanned(found: Found[]): string {
  const shares = found.map(({ share }) => share);
  return `Of ${counted(shares.length, "share")}, the lowest is ${percent(Math.min(...shares))} and the highest is ${percent(Math.max(...shares))}.`;
}

/** "12% of clerks and 15% of operators work in agriculture." */
function quoted(found: Found[]): string {
  const sentences = [...groupBy(found.slice(0, MAX_NAMED), ({ of }) => of)].map(([{ predicate }, shares]) =>
    sentence(`${listed(shares.map(({ name, share }) => `${percent(share)} of ${name}`))} ${predicate}`),
  );
  const more = found.length - MAX_NAMED;
  if (more > 0) sentences.push(`${counted(more, "more share is", "more shares are")} flagged.`);
  return sentences.join(" ");
}
