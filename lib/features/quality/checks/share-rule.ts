import { counted } from "@/lib/base/format";
import { MIN_PEOPLE } from "@/lib/core/surveys/enough-people";
import { flagged, lacking, notChecked, passed, type Check, type Heading } from "./check";
import type { Group } from "./groups";
import { all, number, type Rows } from "./rows";
import type { Later, Survey } from "./survey";
import { named, percent, sentence } from "./wording";

/** The part of a group that is `of` some kind. */
export type Share = { name: string; of: Rows; among: Rows };

/** The same share in each of several groups, counting only the members that are `known`. */
export const shareOf = (of: Rows, groups: readonly Group[], known: Rows): Share[] =>
  groups.map(({ name, rows }) => ({ name, of, among: all(rows, known) }));

/** How each group divides into parts. */
export const breakdown = (groups: readonly Group[], parts: readonly Group[], known: Rows): Share[] =>
  groups.flatMap((group) => {
    const among = all(group.rows, known);
    return parts.map((part) => ({ name: `${group.name} (${part.name})`, of: part.rows, among }));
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

const weighed = number("weight", (weight) => weight > 0);

/** Null for a group in which too few people have a weight. */
export function weightedShare(survey: Survey, of: Rows, among: Rows): Later<number | null> {
  const [part, whole] = [survey.weigh(all(of, among)), survey.weigh(among)];
  const members = survey.count(all(among, weighed));
  return () => (survey.isEnough(members()) && whole() < Infinity ? part() / whole() : null);
}

export const tooFew = notChecked(`Fewer than ${MIN_PEOPLE} people with a weight are known to be in the group.`);

/** Up to this many shares are spelled out when they pass. */
const MAX_QUOTED = 3;

/** A check on weighted shares, each of which must be `sound`. Groups of too few people are left out. */
export function shareRule({ shares, sound, ...heading }: Heading & { shares: Share[]; sound: Test }): Check {
  const needs = [...new Set(shares.flatMap(({ of, among }) => [...of.needs, ...among.needs])), "weight"];
  return {
    ...heading,
    prepare(survey) {
      const asked = shares.map(({ name, of, among }) => ({ name, share: weightedShare(survey, of, among) }));
      return () => {
        const found = asked.map(({ name, share }) => ({ name, share: share() })).filter(isKnown);
        const unchecked = lacking(survey, needs) ?? (found.length === 0 ? tooFew : null);
        if (unchecked) return unchecked;

        const unsound = found.filter(({ share }) => !sound(share));
        if (unsound.length > 0) return flagged(quoted(unsound));
        return passed(found.length <= MAX_QUOTED ? quoted(found) : spanned(found));
      };
    },
  };
}

type Found = { name: string; share: number };

const isKnown = (found: { name: string; share: number | null }): found is Found => found.share !== null;

function spanned(found: Found[]): string {
  const shares = found.map(({ share }) => share);
  return `${counted(shares.length, "share")}, from ${percent(Math.min(...shares))} to ${percent(Math.max(...shares))}.`;
}

const quoted = (found: Found[]): string =>
  sentence(named(found.map(({ name, share }) => `${percent(share)} of ${name}`)));
