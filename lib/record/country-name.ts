import countries from "i18n-iso-countries";

/** A country's English name; an unknown code gives itself. The names are loaded under Node only, not in a browser. */
export function countryName(iso3: string): string {
  // The World Bank's code for Kosovo is not in ISO 3166.
  if (iso3.toUpperCase() === "XKX") return "Kosovo";
  const official = countries.getName(iso3, "en");
  const short = countries.getName(iso3, "en", { select: "alias" });
  // "Tanzania" for "United Republic of Tanzania", but the two Congos need their full names.
  const isShortened = short !== undefined && short !== "Congo" && official?.endsWith(` ${short}`);
  return isShortened ? short : (official ?? iso3);
}
