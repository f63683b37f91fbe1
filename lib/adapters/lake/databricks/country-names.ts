import { qualified } from "./sql";
import type { Warehouse } from "./warehouse";

/** English names by three-letter code, in upper case. */
export type CountryNames = Record<string, string>;

export async function readCountryNames(warehouse: Warehouse, table: readonly string[]): Promise<CountryNames> {
  const rows = await warehouse.query(
    `SELECT upper(trim(country_code)) AS code, min(nullif(trim(country_name), '')) AS name FROM ${qualified(table)} GROUP BY 1 ORDER BY 1`,
  );
  return Object.fromEntries(
    rows.flatMap(({ code, name }) => (code && name && /^[A-Z]{3}$/.test(code) ? [[code, name]] : [])),
  );
}
