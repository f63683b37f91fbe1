import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";

// What kind of thing each GLD variable is, where the dictionary's types do not tell.

/** The team's checks want one value of each in a file. */
export const surveyConstants = [
  ...["countrycode", "survname", "survey", "year", "vermast", "veralt", "harmonization"],
  ...["icls_v", "isced_version", "isco_version", "isic_version", "migrated_ref_time", "minlaborage"],
];

export const isSurveyLevel = (name: string): boolean => surveyConstants.includes(name) || name.endsWith("_mod_age");

export const isArea = (name: string): boolean => /^(subnatid|gaul_adm)/.test(name);

/** What the members of a household have in common. */
export const householdVariables = {
  date: ["int_year", "int_month"],
  weight: ["weight"],
  design: ["psu", "ssu", "strata"],
  area: ["urban", "subnatid1", "subnatid2", "subnatid3"],
  size: ["hsize"],
};

/** What tells a panel's visits apart. */
export const roundVariables = ["year", "wave", "visit_no"];

const abovePerson = [...Object.values(householdVariables).flat(), ...roundVariables, "weight_m", "weight_q", "panel"];

export const isPersonLevel = ({ name, identifies }: DictionaryColumn): boolean =>
  !(isSurveyLevel(name) || isArea(name) || identifies || abovePerson.includes(name));

/** Declared as text, but holding the survey's own codes, which may as well be numbers. */
export const mayBeNumeric = (name: string): boolean =>
  /_orig|^gaul_adm|^(psu|ssu|strata|wave|panel|relationcs|migrated_from_code)$/.test(name);

/** Money, time and numbers of people or jobs. */
export const isAmount = ({ name, type }: DictionaryColumn): boolean =>
  name === "educy" || name === "njobs" || (type === "double" && !isSurveyLevel(name) && !name.startsWith("weight"));

/** The endings of variables' names: the past week, and the past 12 months. */
export const recalls = ["", "_year"];

/** The endings for the main and second job in each recall. */
export const jobs = ["", "_2", "_year", "_2_year"];
