import { columns } from "@/lib/core/dictionary/columns";
import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import { flagged, hasValues, notChecked, type Check } from "./check";
import { holds, rowRule, type Case } from "./row-rule";
import { between, is, matches, number, text, type Rows } from "./rows";
import type { Survey } from "./survey";
import { jobs, recalls } from "./variables";

// Block 1: each value taken alone.

function validFor({ name, type, allowed }: DictionaryColumn): Rows | null {
  switch (allowed?.kind) {
    case "codes":
      return is(name, ...Object.keys(allowed.labels).map(Number));
    case "range":
      return number(name, (n) => n >= allowed.min && n <= allowed.max && (type === "double" || Number.isInteger(n)));
    case "texts":
      return text(name, (value) => allowed.texts.includes(value));
    default:
      return null;
  }
}

/** The chosen variables hold only what the dictionary allows. */
function asInDictionary(isChosen: (definition: DictionaryColumn) => boolean): (survey: Survey) => Case[] {
  return ({ dictionary }) =>
    dictionary.filter(isChosen).flatMap((definition) => {
      const valid = validFor(definition);
      return valid ? holds(definition.name, valid) : [];
    });
}

/** The coded variables that the headline figures and their groups are made from. */
const headlineCodes = [
  ...["male", "urban"],
  ...["lstatus", "empstat", "industrycat4", "unitwage"].flatMap((name) => recalls.map((recall) => name + recall)),
];

const isAge = (age: number): boolean => age >= 0 && age <= 120;

/** Ranges that are often broken, and so are checked and waived apart from the rest. */
const ownRanges = { weeklyHours: /^whours/, yearlyHours: /^t_hours/, months: /^wmonths/, age: /^age$/ };
const hasOwnRange = (name: string): boolean => Object.values(ownRanges).some((pattern) => pattern.test(name));

/** Codes can be read only if their edition is known. The manual's lists lack the earliest ones, which many surveys use. */
function editionRule(scheme: string, codes: string, earliest: string): Check {
  const variable = `${scheme.toLowerCase()}_version`;
  const inManual = columns.find(({ name }) => name === variable)?.allowed;
  const editions = [earliest, ...(inManual?.kind === "texts" ? inManual.texts : [])];
  const allowed = rowRule({
    id: `${scheme.toLowerCase()}-version`,
    title: `The edition of the ${scheme} codes is known`,
    flaggedTitle: `The edition of the ${scheme} codes is missing or unknown`,
    expected: `A file with ${scheme} codes has ${variable}, which is one of ${editions.join(", ")}.`,
    severity: "contradiction",
    cases: [
      holds(
        variable,
        text(variable, (edition) => editions.includes(edition)),
      ),
    ],
  });
  return {
    ...allowed,
    prepare(survey) {
      const verdict = allowed.prepare(survey);
      return () => {
        if (hasValues(survey, variable)) return verdict();
        const hasCodes = jobs.some((job) => hasValues(survey, codes + job));
        return hasCodes
          ? flagged(`The file has ${scheme} codes, but no ${variable}.`, null, { faults: [variable] })
          : notChecked(`The file has no ${scheme} codes.`);
      };
    },
  };
}

const spelled = (name: string, pattern: RegExp): Case => holds(name, matches(name, pattern));

// prettier-ignore
export const valueChecks: Check[] = [
  rowRule({
    id: "headline-codes",
    title: "The variables of the headline figures have only valid codes",
    flaggedTitle: "Some variables of the headline figures have invalid codes",
    expected: "male, urban, lstatus, empstat, industrycat4 and unitwage have only the dictionary's codes, in both recalls. age is from 0 to 120.",
    severity: "error",
    cases: (survey) => [...asInDictionary(({ name }) => headlineCodes.includes(name))(survey), holds("age", number("age", isAge))],
  }),
  rowRule({
    id: "codes",
    title: "Other coded variables have only valid codes",
    flaggedTitle: "Some coded variables have invalid codes",
    expected: "Every value is in the dictionary's list of codes for its variable.",
    severity: "contradiction",
    cases: asInDictionary(({ name, allowed }) => allowed?.kind === "codes" && !headlineCodes.includes(name)),
  }),
  rowRule({
    id: "age-range",
    title: "Ages are valid",
    flaggedTitle: "Some ages are invalid",
    expected: "age is from 0 to 120. An age above 5 is a whole number.",
    severity: "contradiction",
    cases: [holds("age", number("age", (age) => isAge(age) && (age <= 5 || Number.isInteger(age))))],
  }),
  rowRule({
    id: "weekly-hours-range",
    title: "Weekly hours are in range",
    flaggedTitle: "Some weekly hours are out of range",
    expected: "Weekly hours in each job are from 1 to 84.",
    severity: "contradiction",
    cases: asInDictionary(({ name }) => ownRanges.weeklyHours.test(name)),
  }),
  rowRule({
    id: "yearly-hours-range",
    title: "Yearly hours are in range",
    flaggedTitle: "Some yearly hours are out of range",
    expected: "Yearly hours are from 1 to 3,120.",
    severity: "contradiction",
    cases: asInDictionary(({ name }) => ownRanges.yearlyHours.test(name)),
  }),
  rowRule({
    id: "months-range",
    title: "Months worked are in range",
    flaggedTitle: "Some months worked are out of range",
    expected: "Months worked in each job are from 1 to 12.",
    severity: "contradiction",
    cases: asInDictionary(({ name }) => ownRanges.months.test(name)),
  }),
  rowRule({
    id: "other-ranges",
    title: "Other numbers are in range",
    flaggedTitle: "Some other numbers are out of range",
    expected: "Numbers are in the dictionary's ranges: int_month from 1 to 12, educat_isced from 100 to 999.",
    severity: "contradiction",
    cases: asInDictionary(({ name, allowed }) => allowed?.kind === "range" && !hasOwnRange(name)),
  }),
  rowRule({
    id: "year-range",
    title: "Years are valid",
    flaggedTitle: "Some years are invalid",
    expected: "year and int_year are from 1880 to the present.",
    severity: "contradiction",
    cases: ({ thisYear }) => ["year", "int_year"].map((name) => holds(name, between(name, 1880, thisYear))),
  }),
  rowRule({
    id: "listed-texts",
    title: "The harmonization and the ISCED edition are known",
    flaggedTitle: "The harmonization or the ISCED edition is unknown",
    expected: "harmonization and isced_version are among those that the dictionary lists.",
    severity: "contradiction",
    cases: asInDictionary(({ name, allowed }) => allowed?.kind === "texts" && !/^is(co|ic)_version$/.test(name)),
  }),
  rowRule({
    id: "identifier-spelling",
    title: "The survey's identifiers have the right format",
    flaggedTitle: "Some of the survey's identifiers have the wrong format",
    expected: "countrycode is three capital letters. vermast and veralt look like V01, and icls_v like ICLS-13. survname has only letters, digits and hyphens.",
    severity: "contradiction",
    cases: [
      spelled("countrycode", /^[A-Z]{3}$/),
      spelled("survname", /^[A-Za-z\d-]+$/),
      spelled("vermast", /^[Vv]\d\d$/),
      spelled("veralt", /^[Vv]\d\d$/),
      spelled("icls_v", /^ICLS-\d\d$/),
    ],
  }),
  rowRule({
    id: "isic-form",
    title: "ISIC codes have the right format",
    flaggedTitle: "Some ISIC codes have the wrong format",
    expected: "An ISIC code is one section letter, or four digits with its leading zeros.",
    severity: "contradiction",
    cases: jobs.map((job) => spelled(`industrycat_isic${job}`, /^([A-Z]|\d{4})$/)),
  }),
  rowRule({
    id: "isco-form",
    title: "ISCO codes have the right format",
    flaggedTitle: "Some ISCO codes have the wrong format",
    expected: "An ISCO code is four digits with its leading zeros.",
    severity: "contradiction",
    cases: jobs.map((job) => spelled(`occup_isco${job}`, /^\d{4}$/)),
  }),
  editionRule("ISIC", "industrycat_isic", "isic_1"),
  editionRule("ISCO", "occup_isco", "isco_1958"),
];
