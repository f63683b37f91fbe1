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
          return (
            lacking(survey, needs) ?? notChecked("Fewer than two of the groups have enough people with an hourly wage.")
          );
        }
        const indices = rest.map(({ name, median }) => `${Math.round((100 * median) / base.median)}% for ${name}`);
        const observed = `Median hourly wage, as a percentage of that for ${base.name}: ${listed(indices)}.`;
        return rest.every(({ median }, i) => median > found[i]!.median) ? passed(observed) : flagged(observed);
      };
    },
  };
}

export const wageChecks: Check[] = [
  wageRule({
    id: "wage-by-education",
    title: "Wages rise with education",
    flaggedTitle: "Wages do not always rise with education",
    expected: "The median hourly wage rises with each level of educat4.",
    rising: Object.values(education),
  }),
  wageRule({
    id: "wage-by-skill",
    title: "Wages rise with skill",
    flaggedTitle: "Wages do not always rise with skill",
    expected: "The median hourly wage rises with each level of occup_skill.",
    rising: skills,
  }),
  wageRule({
    id: "wage-by-sector",
    title: "Wages rise from agriculture to industry to services",
    flaggedTitle: "Wages do not rise from agriculture to industry to services",
    expected: "The median hourly wage is lowest in agriculture, higher in industry and highest in services.",
    rising: Object.values(sectors),
  }),
  wageRule({
    id: "wage-by-age",
    title: "Wages rise with age",
    flaggedTitle: "Wages do not always rise with age",
    expected: "The median hourly wage is lowest at ages 0 to 14, higher at ages 15 to 24 and highest at ages 25 to 54.",
    rising: [ages.children, ages.youth, ages.prime],
  }),
  wageRule({
    id: "wage-in-old-age",
    title: "Wages fall after age 70",
    flaggedTitle: "Wages do not fall after age 70",
    expected: "The median hourly wage is lower after age 70 than at ages 55 to 70.",
    rising: [ages.oldest, ages.older],
  }),
];
