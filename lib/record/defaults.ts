import type { Classification } from "@/lib/text/classification";

/** The names and standard texts of every record. The texts are this project's, not the team's official wording. */
export const defaults = {
  team: { name: "Economic Policy - Growth and Jobs Unit", affiliation: "World Bank" },
  email: "gld@worldbank.org",
  documenter: { name: "Development Data Group", abbr: "DECDG", affiliation: "World Bank" },
  funder: "World Bank",
  producerOf: (country: string): string => `National Statistical Offices of ${country}`,

  titleSuffix: "Global Labour Database Harmonized Dataset",
  series: "Other Household Survey [hh/oth]",
  tag: "Labor",
  coverage: "National",

  abstract:
    "This dataset is a household survey recoded to the common dictionary of the World Bank's Global Labor Database " +
    "(GLD). Each row is one person. As far as the questionnaire allows, it describes where people live, their age, " +
    "sex and education, their labor status, and the industry, occupation, hours and pay of their jobs, under the " +
    "same names and codes as every other survey in the database.",
  seriesInfo:
    "The Global Labor Database brings labor force surveys, and other household surveys with a labor module, into " +
    "one format, so that labor markets can be compared across countries and years.",
  methodNotes:
    "A Stata program derives each harmonized variable from the survey's source files. A variable that the survey " +
    "cannot supply is left out. Questionnaires and definitions differ between countries and change over time, so " +
    "read the program and the documents before comparing surveys.",
  citationRequirement:
    "Work that uses these data must cite the World Bank and the survey's producer, the dataset's title and " +
    "reference, and where and when it was downloaded.",
  disclaimer:
    "Findings drawn from these data are the user's own. Neither the survey's producer nor the World Bank answers " +
    "for how the data are used or interpreted.",
  restrictions: {
    "Official Use": "Classified as Official Use. The terms of the original survey also apply to the harmonized data.",
    Confidential: "Classified as Confidential. Each use needs permission, and the data may not be passed on.",
  } satisfies Record<Classification, string>,
};
