import { listed } from "@/lib/base/format";
import { flagged, lacking, notChecked, passed, tooLarge, type Check, type Heading } from "./check";
import { ages, education, sectors, skills, type Group } from "./groups";
import { TOO_LARGE } from "./survey";

// Block 5: the median hourly wage of paid employees.

/** The median rises from each group to the next. Groups with too few wages are left out. */
function wageRule({ rising, ...heading }: Omit<Heading, "severity"> & { rising: Group[] }): Check {
  const needs = ["empstat", "wage_no_compen", "unitwage", "weight", ...rising.flatMap(({ rows }) => rows.needs)];
  return {
    ...heading,
    severity: "oddity",
    prepare(survey) {
      const asked = rising.map(({ name, rows }) => ({ name, later: survey.trimmedMedianWage(rows) }));
      return () => {
        const found: { name: string; median: number }[] = [];
        for (const { name, later } of asked) {
          const median = later();
          if (median === TOO_LARGE) return tooLarge;
          if (median !== null) found.push({ name, median });
        }
        const [base, ...rest] = found;
        if (!base || rest.length === 0) {
          return lacking(survey, needs) ?? notChecked("Fewer than two of the groups have enough hourly wages.");
        }
        const indices = rest.map(({ name, median }) => `${name} ${Math.round((100 * median) / base.median)}`);
        const observed = `With ${base.name} at 100: ${listed(indices)}.`;
        return rest.every(({ median }, i) => median > found[i]!.median) ? passed(observed) : flagged(observed);
      };
    },
  };
}

export const wageChecks: Check[] = [
  wageRule({
    id: "wage-by-education",
    title: "Wages rise with education",
    expected: "The median hourly wage rises with each level of educat4.",
    rising: Object.values(education),
  }),
  wageRule({
    id: "wage-by-skill",
    title: "Wages rise with skill",
    expected: "The median hourly wage rises with each level of occup_skill.",
    rising: skills,
  }),
  wageRule({
    id: "wage-by-sector",
    title: "Wages rise from agriculture to services",
    expected: "The median hourly wage is lowest in agriculture, higher in industry and highest in services.",
    rising: Object.values(sectors),
  }),
  wageRule({
    id: "wage-by-age",
    title: "Wages rise with age",
    expected: "The median hourly wage rises with each age group up to 25 to 54.",
    rising: [ages.children, ages.youth, ages.prime],
  }),
  wageRule({
    id: "wage-in-old-age",
    title: "Wages fall in old age",
    expected: "The median hourly wage is lower from 71 than at ages 55 to 70.",
    rising: [ages.oldest, ages.older],
  }),
];
