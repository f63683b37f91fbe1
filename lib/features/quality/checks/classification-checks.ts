import type { Check } from "./check";
import { agrees, filledFor, recodes, rowRule, type Case } from "./row-rule";
import { all, filled, is, matches, not, unless, type Operand, type Rows } from "./rows";
import { jobs, recalls } from "./variables";

// Block 4: variables that are derived from one another.

/** NaN for a code that is not four digits, which has a check of its own. */
const leadingDigits = (code: string, digits: number): number =>
  /^\d{4}$/.test(code) ? Number(code.slice(0, digits)) : NaN;

/** The armed forces are major group 0 in ISCO and 10 in GLD. */
function majorGroup(code: string): number {
  const digit = leadingDigits(code, 1);
  return digit === 0 ? 10 : digit;
}

/** The group in each job is the one that its code implies, in the rows of one `edition`. */
const followsCode = (group: string, codes: string, read: (code: string) => number, edition: Rows): Case[] =>
  jobs.map((job) => {
    const implied: Operand = { variable: codes + job, read };
    const { name, among, faulty } = agrees(group + job, implied, (stated, wanted) => stated === wanted);
    return { name, among: all(among, edition), faulty };
  });

/** `divisions` are those of industrycat10 1 to 10, written as in "45-47 and 55-56". */
function isicRule(id: string, scheme: string, edition: RegExp, divisions: string[]): Check {
  const groupOf = new Map<number, number>();
  for (const [i, ranges] of divisions.entries()) {
    for (const [, first, last = first] of ranges.matchAll(/(\d+)(?:-(\d+))?/g)) {
      for (let division = Number(first); division <= Number(last); division++) groupOf.set(division, i + 1);
    }
  }
  const read = (code: string): number => groupOf.get(leadingDigits(code, 2)) ?? NaN;
  return rowRule({
    id,
    title: `Industry matches the ${scheme} code`,
    flaggedTitle: `Industry does not match the ${scheme} code`,
    expected: `The values 1 to 10 of industrycat10 match these ISIC divisions, in order: ${divisions.join("; ")}.`,
    severity: "contradiction",
    cases: followsCode("industrycat10", "industrycat_isic", read, matches("isic_version", edition)),
  });
}

// prettier-ignore
export const classificationChecks: Check[] = [
  rowRule({
    id: "employed-have-status",
    title: "Employed people have a status in employment",
    flaggedTitle: "Some employed people have no status in employment",
    expected: "empstat is filled where lstatus is 1.",
    severity: "contradiction",
    cases: recalls.map((recall) => filledFor(`empstat${recall}`, is(`lstatus${recall}`, 1))),
  }),
  rowRule({
    id: "only-employed-have-status",
    title: "Only employed people have a status in employment",
    flaggedTitle: "Some people who are not employed have a status in employment",
    expected: "lstatus is 1 where empstat is filled.",
    severity: "contradiction",
    cases: recalls.map((recall) => ({ name: `empstat${recall}`, among: filled(`empstat${recall}`), faulty: not(is(`lstatus${recall}`, 1)) })),
  }),
  rowRule({
    id: "occupation-follows-isco",
    title: "Occupation matches the ISCO code",
    flaggedTitle: "Occupation does not match the ISCO code",
    expected: "occup is the first digit of the ISCO code, or 10 where that digit is 0. Editions before 1988 are not checked.",
    severity: "contradiction",
    cases: followsCode("occup", "occup_isco", majorGroup, unless(matches("isco_version", /^isco_19[56]8$/))),
  }),
  rowRule({
    id: "skill-follows-occupation",
    title: "Skill level matches the occupation",
    flaggedTitle: "Skill level does not match the occupation",
    expected: "occup_skill is 3 for occupations 1 to 3. It is 2 for occupations 4 to 8, and it is 1 for occupation 9.",
    severity: "contradiction",
    cases: jobs.map((job) => recodes(`occup_skill${job}`, `occup${job}`, [3, 3, 3, 2, 2, 2, 2, 2, 1])),
  }),
  isicRule("industry-follows-isic-4", "ISIC 4", /^isic_4$/,
    ["01-03", "05-09", "10-33", "35-39", "41-43", "45-47 and 55-56", "49-53 and 58-63", "64-82", "84", "85-99"]),
  isicRule("industry-follows-isic-3", "ISIC 3 or 3.1", /^isic_3(\.1)?$/,
    ["01-05", "10-14", "15-37", "40-41", "45", "50-55", "60-64", "65-74", "75", "80-99"]),
];
