import { formatNumber } from "@/lib/base/format";
import { iscoEditions, isicEditions, type Editions } from "@/lib/core/dictionary/editions";
import { hasValues, notChecked, type Check } from "./check";
import { rowRule } from "./row-rule";
import { all, any, filled, text } from "./rows";
import type { Survey } from "./survey";
import { jobs } from "./variables";

// Block 1: ISCO and ISIC codes against the list of their edition.

/** Several times the longest list. A variable with more different values holds something else. */
const MAX_TEXTS = 5000;

const editionIn = (value: string): string => value.trim().toLowerCase();

/** The different values of some variables. Complete only later. */
function textsOf(survey: Survey, variables: string[]): Set<string> {
  const texts = new Set<string>();
  for (const name of variables) survey.eachText(name, (value) => texts.size < MAX_TEXTS && texts.add(value));
  return texts;
}

/** Different codes are counted and not rows, since the commonest codes are often in every edition. */
function hint(editions: Editions, declared: string[], codes: ReadonlySet<string>): string {
  const fits = [...editions].map(([name, list]) => ({ name, known: [...codes].filter((c) => list.has(c)).length }));
  // Of two that fit equally well, the newer is the likelier.
  const [best] = fits.toReversed().sort((a, b) => b.known - a.known);
  const own = fits.find(({ name }) => declared.includes(name));
  if (!best || declared.includes(best.name) || best.known <= (own?.known ?? 0)) return "";
  const has = `it has ${formatNumber(best.known)} of the file's ${formatNumber(codes.size)} codes`;
  if (!own) return ` The edition that fits best is ${best.name}: ${has}.`;
  return ` The edition ${best.name} fits better: ${has}, and ${own.name} has ${formatNumber(own.known)}.`;
}

function listRule(scheme: string, codes: string, editions: Editions): Check {
  const version = `${scheme.toLowerCase()}_version`;
  const variables = jobs.map((job) => codes + job);
  const declaring = [...editions].map(([name, list]) => ({ list, rows: text(version, (v) => editionIn(v) === name) }));
  const withList = any(...declaring.map(({ rows }) => rows));
  const rule = rowRule({
    id: `${scheme.toLowerCase()}-codes`,
    title: `${scheme} codes exist in their edition`,
    flaggedTitle: `Some ${scheme} codes do not exist in their edition`,
    expected: `Every ${scheme} code is in the list of the edition in ${version}, at any level. National codes are not in the lists.`,
    severity: "contradiction",
    cases: variables.map((name) => ({
      name,
      among: all(filled(name), withList),
      faulty: any(
        ...declaring.map(({ list, rows }) =>
          all(
            rows,
            text(name, (code) => !list.has(code)),
          ),
        ),
      ),
    })),
  });
  return {
    ...rule,
    prepare(survey) {
      const [later, found, stated] = [rule.prepare(survey), textsOf(survey, variables), textsOf(survey, [version])];
      return () => {
        if (!variables.some((name) => hasValues(survey, name))) return notChecked(`The file has no ${scheme} codes.`);
        const verdict = later();
        if (verdict.status === "passed") return verdict;
        const advice = hint(editions, [...stated].map(editionIn), found);
        if (verdict.status === "flagged") return { ...verdict, observed: verdict.observed + advice };
        const why = stated.size > 0 ? `There is no list for the file's ${version}.` : `The file has no ${version}.`;
        return notChecked(why + advice);
      };
    },
  };
}

export const editionChecks: Check[] = [
  listRule("ISIC", "industrycat_isic", isicEditions),
  listRule("ISCO", "occup_isco", iscoEditions),
];
