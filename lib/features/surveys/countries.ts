import type { Tx } from "@/lib/core/db/client";
import { readCountryNames } from "@/lib/core/db/settings";

export type Country = { code: string; name: string };

const byName = new Intl.Collator("en");

/** The countries that have a survey, by name. */
export async function listCountries(db: Tx): Promise<Country[]> {
  const [groups, nameOf] = await Promise.all([db.survey.groupBy({ by: ["country"] }), readCountryNames(db)]);
  return groups
    .map(({ country }) => ({ code: country, name: nameOf(country) }))
    .sort((a, b) => byName.compare(a.name, b.name));
}
