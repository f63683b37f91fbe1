import type { Tx } from "@/lib/db/client";
import { countryName } from "@/lib/record/country-name";

export type Country = { code: string; name: string };

/** The countries that have a survey, by name. */
export async function listCountries(db: Tx): Promise<Country[]> {
  const groups = await db.survey.groupBy({ by: ["country"] });
  return groups
    .map(({ country }) => ({ code: country, name: countryName(country) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
