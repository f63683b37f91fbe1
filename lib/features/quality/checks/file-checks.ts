import { counted, formatNumber } from "@/lib/base/format";
import { versionNumbersIn } from "@/lib/core/names/folder-name";
import { flagged, hasValues, notChecked, passed, type Check, type Heading } from "./check";
import { holds, rowRule, type Case } from "./row-rule";
import { number, text } from "./rows";
import type { Survey, Variable } from "./survey";
import { isPersonLevel, mayBeNumeric, surveyConstants } from "./variables";
import { named } from "./wording";

// Block 1: the file's name, and its variables taken whole.

const FILE_NAME = /^[A-Z]{3}_\d{4}(-\d{4})?_[A-Z\d-]+_V\d\d_M_V\d\d_A_GLD_[A-Z\d-]+\.dta$/i;

/** A check that whole variables break. `find` gives the names that it looked at, and those at fault. */
function variableRule({
  find,
  ...heading
}: Heading & { find: (survey: Survey) => { checked: readonly string[]; faulty: readonly string[] } }): Check {
  return {
    ...heading,
    prepare: (survey) => () => {
      const { checked, faulty } = find(survey);
      const total = counted(checked.length, "variable");
      if (checked.length === 0) return notChecked("The file has none of the variables that this check needs.");
      if (faulty.length === 0) return passed(`No problem was found in ${total}.`);
      return flagged(`Found in ${formatNumber(faulty.length)} of ${total}: ${named(faulty)}.`, null, {
        faults: [...faulty],
      });
    },
  };
}

type Test = (variable: Variable) => boolean;

function among(survey: Survey, applies: Test, isFaulty: Test): { checked: string[]; faulty: string[] } {
  const checked = [...survey.variables.values()].filter(applies);
  const names = (variables: Variable[]): string[] => variables.map(({ definition }) => definition.name);
  return { checked: names(checked), faulty: names(checked.filter(isFaulty)) };
}

/** By number, so that V02 and v2 agree. Their spelling has a check of its own. */
const versionsAre = ({ master, adaptation }: { master: number; adaptation: number }): Case[] =>
  Object.entries({ vermast: master, veralt: adaptation }).map(([name, version]) =>
    holds(
      name,
      text(name, (value) => Number(/^\s*v?(\d+)\s*$/i.exec(value)?.[1]) === version),
    ),
  );

const versionsMatchName = rowRule({
  id: "versions-match-file-name",
  title: "The versions match the file's name",
  flaggedTitle: "The versions do not match the file's name",
  expected: "vermast and veralt are the versions in the file's name.",
  severity: "contradiction",
  cases(survey) {
    const named = versionNumbersIn(survey.about.fileName);
    return named ? versionsAre(named) : [];
  },
});

// prettier-ignore
export const fileChecks: Check[] = [
  {
    id: "file-name",
    title: "The file's name follows the convention",
    flaggedTitle: "The file's name does not follow the convention",
    expected: "The name is CCC_YYYY_SURVEY_Vnn_M_Vnn_A_GLD, followed by a suffix such as _ALL.",
    severity: "contradiction",
    prepare: ({ about }) => () => FILE_NAME.test(about.fileName) ? passed("The name has this format.") : flagged("The name has another format."),
  },
  {
    ...versionsMatchName,
    prepare: (survey) => versionNumbersIn(survey.about.fileName) ? versionsMatchName.prepare(survey) : () => notChecked("The file's name has no version numbers."),
  },
  rowRule({
    id: "versions-match-folder",
    title: "The versions match the folder",
    flaggedTitle: "The versions do not match the folder",
    expected: "vermast and veralt are the versions in the folder's name.",
    severity: "contradiction",
    cases: ({ about }) => versionsAre(about),
  }),
  rowRule({
    id: "country-matches-folder",
    title: "The country matches the folder",
    flaggedTitle: "The country does not match the folder",
    expected: "countrycode is the country in the folder's name.",
    severity: "contradiction",
    cases: ({ about }) => [holds("countrycode", text("countrycode", (code) => code.trim().toUpperCase() === about.country))],
  }),
  rowRule({
    id: "year-matches-folder",
    title: "The year matches the folder",
    flaggedTitle: "The year does not match the folder",
    expected: "year is the year in the folder's name. In a panel it may be a later year.",
    severity: "contradiction",
    cases: ({ about }) => [holds("year", number("year", (year) => year === about.year || (about.panel && year > about.year)))],
  }),
  variableRule({
    id: "required-variables",
    title: "Required variables have values",
    flaggedTitle: "Some required variables have no values",
    expected: "The file has values of every variable that the dictionary requires, including pid and weight.",
    severity: "contradiction",
    find(survey) {
      const checked = survey.dictionary.filter(({ required }) => required).map(({ name }) => name);
      return { checked, faulty: checked.filter((name) => !hasValues(survey, name)) };
    },
  }),
  variableRule({
    id: "absent-variables",
    title: "The file has every dictionary variable",
    flaggedTitle: "Some dictionary variables are not in the file",
    expected: "The file has every variable of the dictionary. The GLD manual says to drop those that are empty.",
    severity: "information",
    find({ dictionary, variables }) {
      const checked = dictionary.map(({ name }) => name);
      return { checked, faulty: checked.filter((name) => !variables.has(name)) };
    },
  }),
  variableRule({
    id: "unknown-variables",
    title: "Every variable is in the dictionary",
    flaggedTitle: "Some variables are not in the dictionary",
    expected: "Every variable of the file is in the dictionary.",
    severity: "oddity",
    find: ({ variables, unknownVariables }) => ({ checked: [...variables.keys(), ...unknownVariables], faulty: unknownVariables }),
  }),
  variableRule({
    id: "storage-kind",
    title: "Numbers are stored as numbers, and text as text",
    flaggedTitle: "Numbers are stored as text, or text as numbers",
    expected: "A variable with values is stored as the dictionary says. The survey's own codes may be numbers or text.",
    severity: "contradiction",
    find: (survey) => among(
      survey,
      ({ definition, filled }) => filled > 0 && !mayBeNumeric(definition.name),
      ({ definition, isText }) => isText !== (definition.type === "string"),
    ),
  }),
  variableRule({
    id: "empty-variables",
    title: "Every variable has values",
    flaggedTitle: "Some variables are empty",
    expected: "Every dictionary variable in the file has at least one value.",
    severity: "oddity",
    find: (survey) => among(survey, () => true, ({ filled }) => filled === 0),
  }),
  variableRule({
    id: "survey-constants",
    title: "Survey-level variables are constant",
    flaggedTitle: "Some survey-level variables are not constant",
    expected: "The survey's identifiers and versions, migrated_ref_time and minlaborage each have only one value. A panel's year may vary.",
    severity: "contradiction",
    find: (survey) => among(
      survey,
      ({ definition: { name }, filled }) => filled > 0 && surveyConstants.includes(name) && !(survey.about.panel && name === "year"),
      ({ varies }) => varies,
    ),
  }),
  variableRule({
    id: "single-valued-variables",
    title: "Person-level variables vary",
    flaggedTitle: "Some person-level variables have only one value",
    expected: "A variable that describes people has more than one value.",
    severity: "oddity",
    find: (survey) => among(survey, ({ definition, filled }) => filled > 1 && isPersonLevel(definition), ({ varies }) => !varies),
  }),
];
