import { twoDigits } from "@/lib/base/format";
import { dictionary } from "@/lib/core/dictionary/dictionary";
import type { VersionIdentity } from "@/lib/core/names/folder-name";
import { economyOf } from "./economies";
import { HOUSEHOLDS, peopleOf, type Person } from "./people";
import { SYNTHETIC } from "./sample-documents";
import type { SampleVersion } from "./sample-versions";
import { encodeDta, type DtaColumn } from "./write-dta";

/** GLD-Light files are cut from another database, which has little detail about jobs. */
const NOT_IN_LIGHT = /^(?:icls_v|is.._version|industrycat_isic|occup_|wage_|unitwage|whours|contract|socialsec)/;

/** The version's people. A panel holds a smaller sample for each of its years. */
export function rowsOf({ flaw }: SampleVersion, identity: VersionIdentity): Person[] {
  const { country, survey, year: firstYear } = identity;
  const visits = (identity.yearEnd ?? firstYear) - firstYear + 1;
  const quarter = identity.quarter === null ? null : Number(identity.quarter.slice(1));
  const people = Array.from({ length: visits }, (_, visit) => {
    const year = firstYear + visit;
    const round = { series: `${country}/${survey}`, year, quarter, households: Math.round(HOUSEHOLDS / visits) };
    const drawn = peopleOf(round, economyOf(country, survey, year));
    return identity.panel ? drawn.map((person) => ({ ...person, visit_no: visit + 1 })) : drawn;
  }).flat();
  return flaw ? people.map(flaw) : people;
}

/** The harmonized file, with the dictionary's order, labels and code lists. */
export function dataFileOf(people: Person[], identity: VersionIdentity, isLight: boolean): Buffer {
  const constants: Person = {
    countrycode: identity.country,
    survname: identity.survey,
    survey: "LFS",
    icls_v: "ICLS-13",
    isco_version: "isco_2008",
    isic_version: "isic_4",
    year: identity.year,
    vermast: `V${twoDigits(identity.master)}`,
    veralt: `V${twoDigits(identity.adaptation)}`,
    harmonization: isLight ? "GLD-Light" : "GLD",
  };

  const variables = new Set(Object.keys(constants));
  for (const person of people) for (const variable in person) variables.add(variable);
  const columns = dictionary.columns
    .filter(({ name }) => variables.has(name) && !(isLight && NOT_IN_LIGHT.test(name)))
    .map(({ name, label, allowed }): DtaColumn => {
      const constant = constants[name];
      const values = people.map((person) => constant ?? person[name] ?? null);
      const valueLabels = allowed?.kind === "codes" ? allowed.labels : undefined;
      return { name, type: narrowestType(values), label, valueLabels, values };
    })
    // GLD's template drops a variable that is wholly missing.
    .filter(({ values }) => values.some((value) => value !== null));
  return encodeDta(columns, SYNTHETIC);
}

/** As Stata's `compress` would choose. */
function narrowestType(values: DtaColumn["values"]): DtaColumn["type"] {
  let largest = 0;
  for (const value of values) {
    if (typeof value === "string") return "str";
    if (value !== null && !Number.isInteger(value)) return "double";
    largest = Math.max(largest, value ?? 0);
  }
  return largest <= 100 ? "byte" : largest <= 32_740 ? "int" : "long";
}

/** A few rows, for the data files that a library has beside the harmonized one. */
export const smallDataFile = (): Buffer =>
  encodeDta(
    [
      { name: "region", type: "byte", label: "Region", values: [1, 2, 3, 4] },
      { name: "price_index", type: "double", label: "Regional price index", values: [1.12, 0.97, 0.94, 0.9] },
    ],
    SYNTHETIC,
  );
