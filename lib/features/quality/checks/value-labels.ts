import { counted } from "@/lib/base/format";
import type { Allowed } from "@/lib/core/dictionary/dictionary-column";
import type { Labels } from "@/lib/core/dictionary/stacked-labels";
import { flagged, hasValues, notChecked, passed, type Check } from "./check";
import { FILLER, meanings, NEGATION } from "./label-meanings";
import { any, is } from "./rows";
import { named } from "./wording";

// Block 1: value labels against the dictionary's codes. This is an error, so a label that is not understood passes.

/** No label of a code is longer, and it bounds the work of the patterns. */
const MAX_LABEL_LENGTH = 120;

/** Matches whole words in text whose words have one space between them. */
const patternOf = (words: string): RegExp => new RegExp(`(?<![^ ])(?:${words.replaceAll("~", "[^ ]*")})(?![^ ])`, "g");

const [filler, negation] = [patternOf(FILLER), patternOf(NEGATION)];
const patterns = new Map(
  [...meanings].map(([list, all]) => [list, all.map(([codes, words]) => [[codes].flat(), patternOf(words)] as const)]),
);

function wordsOf(label: string, code: number): string {
  const numbered = new RegExp(`^\\W*(\\d+\\s*[-–.:=)\\]]|${code}\\s)`);
  const plain = label.replace(numbered, "").normalize("NFKD").toLowerCase().replaceAll("œ", "oe");
  return (plain.replace(/[\p{M}'’]|\([aeo]\)/gu, "").match(/[\p{L}\d]+/gu) ?? []).join(" ");
}

/** `isSure` when every word of the label was understood. */
type Reading = { codes: number[]; isSure: boolean };

function read(list: Allowed, label: string, code: number): Reading {
  const codes: number[] = [];
  let rest = label.length > MAX_LABEL_LENGTH ? "" : wordsOf(label, code);
  for (const [meant, pattern] of patterns.get(list) ?? []) {
    const left = rest.replace(pattern, "_");
    if (left !== rest) codes.push(...meant);
    rest = left;
  }
  if (rest.search(negation) >= 0) return { codes: [], isSure: false };
  return { codes, isSure: /^[_ ]*$/.test(rest.replace(filler, "")) };
}

/** A code whose label means another code. */
export type Mislabelled = { code: number; meant: number };

export function mislabelled(list: Allowed, labels: Labels): Mislabelled[] {
  if (list.kind !== "codes") return [];
  const wrong = Object.entries(labels)
    .filter(([key]) => /^-?\d{1,2}$/.test(key))
    .map(([key, label]) => ({ code: Number(key), ...read(list, label, Number(key)) }))
    .filter(({ code, codes }) => codes.length > 0 && !codes.includes(code));
  const listed = wrong.filter(({ code }) => code in list.labels);
  // As in 1 "Yes", 2 "No". A further code, such as a second kind of "Other", takes the place of none.
  const moved = wrong.filter(
    ({ code, codes, isSure }) => isSure && !(code in list.labels) && !codes.some((c) => c in labels),
  );
  // Words that were not understood may change one label's meaning. A swap or a shift shows in two.
  const believed = listed.length > 1 ? listed : listed.filter(({ isSure }) => isSure);
  return [...believed, ...moved].map(({ code, codes }) => ({ code, meant: codes[0]! }));
}

export const valueLabels: Check = {
  id: "value-labels",
  title: "Value labels agree with the dictionary",
  flaggedTitle: "Some value labels give a code another code's meaning",
  expected: "No value label means what the dictionary gives to another code. Other words and other languages are fine.",
  severity: "error",
  prepare(survey) {
    const labelled = [...survey.variables].flatMap(([name, { definition, valueLabels }]) => {
      const { allowed } = definition;
      if (allowed?.kind !== "codes" || !valueLabels) return [];
      const wrong = mislabelled(allowed, valueLabels);
      const rows = wrong.length > 0 ? is(name, ...wrong.map(({ code }) => code)) : any();
      const example = wrong.find(({ code }) => code in allowed.labels);
      return { name, example, meanings: allowed.labels, rows, count: survey.count(rows) };
    });
    const affected = survey.count(any(...labelled.map(({ rows }) => rows)));
    return () => {
      const checked = labelled.filter(({ name }) => hasValues(survey, name));
      if (checked.length === 0) return notChecked("No coded variable has both values and value labels.");
      // A label for a code outside the dictionary does no harm until a row has that code.
      const faulty = checked.filter(({ example, count }) => example || count() > 0);
      if (faulty.length === 0) return passed(`No problem was found in ${counted(checked.length, "variable")}.`, 0);

      const faults = faulty.map(({ name }) => name);
      const { name, example, meanings } = faulty.find((one) => one.example) ?? faulty[0]!;
      // In the dictionary's words, since a label of the file may belong to very few people.
      const detail = example
        ? `In ${name}, code ${example.code} should mean "${meanings[example.code]}", but its label means "${meanings[example.meant]}".`
        : `In ${name}, a code outside the dictionary has the label of a code in it.`;
      return flagged(faults.length > 1 ? `Found in ${named(faults)}. ${detail}` : detail, affected(), { faults });
    };
  },
};
