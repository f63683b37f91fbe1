import { counted, formatNumber } from "@/lib/base/format";
import { flagged, lacking, notChecked, passed, type Check, type Heading, type Verdict } from "./check";
import { all, any, filled, is, not, pair, readable, variableOf, type Operand, type Rows } from "./rows";
import type { Survey } from "./survey";
import { named, percent } from "./wording";

/** One place where a rule applies, most often a variable. No row `among` these should be `faulty`. */
export type Case = { name: string; among: Rows; faulty: Rows };

/** Every value of the variable is valid. */
export const holds = (name: string, valid: Rows): Case => ({ name, among: filled(name), faulty: not(valid) });

/** The variable has a value for all of a group. */
export const filledFor = (name: string, among: Rows): Case => ({ name, among, faulty: not(filled(name)) });

/** Wherever both have a value, the two agree. The case is named after the first. */
export function agrees(left: Operand, right: Operand, test: (left: number, right: number) => boolean): Case {
  const among = all(readable(left), readable(right));
  return { name: variableOf(left), among, faulty: not(pair(left, right, test)) };
}

/** `coarse` is what `fine`, counted from 1, maps to. A code with no mapping is for the check of codes. */
export function recodes(coarse: string, fine: string, mapping: number[]): Case {
  const { name, among, faulty } = agrees(coarse, fine, (value, code) => value === mapping[code - 1]);
  return { name, among: all(among, is(fine, ...mapping.map((_, i) => i + 1))), faulty };
}

/** A check that single rows break. Cases whose variables the file lacks, or whose group is empty, are left out. */
export function rowRule({ cases, ...heading }: Heading & { cases: Case[] | ((survey: Survey) => Case[]) }): Check {
  const always = Array.isArray(cases) ? cases.map(withFaults) : [];
  return {
    ...heading,
    prepare(survey) {
      const wanted = Array.isArray(cases) ? always : cases(survey).map(withFaults);
      const isInFile = (name: string): boolean => survey.variables.has(name) || survey.unknownVariables.includes(name);
      const possible = wanted.filter(({ faults }) => faults.needs.every(isInFile));
      const counts = possible.map(({ name, among, faults }) => ({
        name,
        checked: survey.count(among),
        faults: survey.count(faults),
      }));
      const checked = survey.count(any(...possible.map(({ among }) => among)));
      const affected = survey.count(any(...possible.map(({ faults }) => faults)));

      return () => {
        const [total, faulty] = [checked(), affected()];
        if (total === 0) return whyNot(survey, wanted[0]);

        const namesWith = (count: "checked" | "faults"): string[] => [
          ...new Set(counts.filter((one) => one[count]() > 0).map(({ name }) => name)),
        ];
        if (faulty === 0) {
          const where = wanted.length > 1 ? `, for ${named(namesWith("checked"))}` : "";
          return passed(`No problem was found in ${counted(total, "row")}${where}.`, 0);
        }
        const [share, faults] = [percent(faulty / total), namesWith("faults")];
        const observed = `Found in ${formatNumber(faulty)} of ${counted(total, "row")} (${share}), for ${named(faults)}.`;
        return flagged(observed, faulty, { faults });
      };
    },
  };
}

const withFaults = ({ name, among, faulty }: Case): { name: string; among: Rows; faults: Rows } => ({
  name,
  among,
  faults: all(among, faulty),
});

/** The first case is the main one, so its reason is given for all. */
const whyNot = (survey: Survey, main?: { faults: Rows }): Verdict =>
  lacking(survey, main?.faults.needs ?? []) ?? notChecked("This check applies to no row of the file.");
