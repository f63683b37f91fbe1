import { listed } from "@/lib/base/format";
import { flagged, lacking, notChecked, passed, tooLarge, type Check, type Heading } from "./check";
import { ages, allServices, education, sectors, skills, type Group } from "./groups";
import { recalled, recallNote } from "./recall";
import { TOO_LARGE } from "./survey";

// Block 5: the median hourly wage of paid employees.

/** The same wage can differ this much when it is stored in single precision, or paid for another period. */
const TIE = 1e-6;

/** The median does not fall from one group to the next. Groups with too few wages are left out. */
function wageRule({ rising, ...heading }: Omit<Heading, "severity"> & { rising: Group[] }): Check {
  const needs = ["empstat", "wage_no_compen", "unitwage", "weight", ...rising.flatMap(({ rows }) => rows.needs)];
  return {
    ...heading,
    severity: "oddity",
    prepare(survey) {
      const asked = rising.map(({ name, rows }) => ({ name, later: survey.trimmedMedianWage(rows) }));
      return () => {
        const { recall } = survey.figures();
        const found: { name: string; median: number }[] = [];
        for (const { name, later } of asked) {
          const median = later();
          if (median === TOO_LARGE) return tooLarge;
          if (median !== null) found.push({ name, median });
        }
        const [base, ...rest] = found;
        if (!base || rest.length === 0) {
          const unchecked = lacking(
            survey,
            needs.map((name) => recalled(name, recall)),
          );
          return unchecked ?? notChecked("Fewer than two of the groups have enough people with an hourly wage.");
        }
        const measures = rest.map(({ median }) => Math.round((100 * median) / base.median));
        const indices = rest.map(({ name }, i) => `${measures[i]}% for ${name}`);
        const observed = `Median hourly wage${recallNote(recall)}, as a percentage of that for ${base.name}: ${listed(indices)}.`;
        const falls = rest.some(({ median }, i) => median < found[i]!.median * (1 - TIE));
        return falls ? flagged(observed, null, { measures }) : passed(observed);
      };
    },
  };
}

export const wageChecks: Check[] = [
  wageRule({
    id: "wage-by-education",
    title: "Wages do not fall with more education",
    flaggedTitle: "Wages fall with more education",
    expected: "The median hourly wage does not fall from one level of educat4 to the next.",
    rising: Object.values(education),
  }),
  wageRule({
    id: "wage-by-skill",
    title: "Wages do not fall with more skill",
    flaggedTitle: "Wages fall with more skill",
    expected: "The median hourly wage does not fall from one level of occup_skill to the next.",
    rising: skills,
  }),
  wageRule({
    id: "wage-by-sector",
    title: "Wages do not fall from agriculture to industry to services",
    flaggedTitle: "Wages fall from agriculture to industry, or from industry to services",
    expected:
      "The median hourly wage does not fall from agriculture to industry, or from industry to services (industrycat4 3 and 4).",
    rising: [sectors.agriculture, sectors.industry, allServices],
  }),
  wageRule({
    id: "wage-by-age",
    title: "Wages do not fall with age before 55",
    flaggedTitle: "Wages fall with age before 55",
    expected:
      "The median hourly wage does not fall from ages 0 to 14 to ages 15 to 24, or from those to ages 25 to 54.",
    rising: [ages.children, ages.youth, ages.prime],
  }),
  wageRule({
    id: "wage-in-old-age",
    title: "Wages do not rise after age 70",
    flaggedTitle: "Wages rise after age 70",
    expected: "The median hourly wage is no higher after age 70 than at ages 55 to 70.",
    rising: [ages.oldest, ages.older],
  }),
];
