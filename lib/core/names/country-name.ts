import countries from "i18n-iso-countries";

// The World Bank's code for Kosovo, which is not in ISO 3166.
const KOSOVO = "XKX";

/** Whether this is a country's three-letter code, in any letter case. */
export function isCountry(iso3: string): boolean {
  const code = iso3.toUpperCase();
  return code === KOSOVO || Object.hasOwn(countries.getAlpha3Codes(), code);
}

/** A country's English name; an unknown code gives itself. The names are loaded under Node only, not in a browser. */
export function countryName(iso3: string): string {
  if (iso3.toUpperCase() === KOSOVO) return "Kosovo";
  const official = countries.getName(iso3, "en");
  const short = countries.getName(iso3, "en", { select: "alias" });
  // "Tanzania" for "United Republic of Tanzania", but the two Congos need their full names.
  const isShortened = short !== undefined && short !== "Congo" && official?.endsWith(` ${short}`);
  return isShortened ? short : (official ?? iso3);
}
