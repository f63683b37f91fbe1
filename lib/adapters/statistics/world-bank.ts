import { z } from "zod";
import { isPossible, type BenchmarkSeries, type BenchmarkValue } from "@/lib/core/benchmark-series";
import { isCountry } from "@/lib/core/names/country-name";
import { ask, badReply, FIRST_YEAR } from "./ask";

const SERVICE = "The World Bank's API";
const PER_PAGE = 10_000;
const MAX_PAGES = 500;

const count = z.coerce.number().int();
const row = z.object({
  indicator: z.object({ id: z.string() }),
  countryiso3code: z.string().nullable(),
  date: z.string(),
  value: z.number().nullable(),
});
const pageReply = z.tuple([z.object({ page: count, pages: count, total: count }), z.array(row).nullable()]);
const errorReply = z.tuple([z.object({ message: z.array(z.object({ id: z.coerce.string() })) })]);

function parsePage(id: string, body: string): z.infer<typeof pageReply> {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw badReply(`${SERVICE} did not give JSON for ${id}. A proxy may have answered in its place.`);
  }
  // Errors come with HTTP 200.
  const error = errorReply.safeParse(json).data?.[0].message[0];
  if (error) throw badReply(`${SERVICE} refused ${id} with its error ${error.id.slice(0, 10)}.`);
  const page = pageReply.safeParse(json).data;
  if (!page) throw badReply(`${SERVICE} gave a reply of an unknown shape for ${id}.`);
  return page;
}

/**
 * One series, whole, or an error. One bad code fails a call without being named, so each series is asked for alone, and
 * for all countries. That also tells the service nothing about the library.
 */
export async function fetchFromWorldBank(
  series: BenchmarkSeries,
  apiUrl = "https://api.worldbank.org",
): Promise<BenchmarkValue[]> {
  const { id } = series;
  const dates = `${FIRST_YEAR}:${new Date().getUTCFullYear()}`;
  const address = `${apiUrl.replace(/\/$/, "")}/v2/country/all/indicator/${id}?source=2&format=json&date=${dates}&per_page=${PER_PAGE}`;
  let rows: z.infer<typeof row>[] = [];
  for (let page = 1; ; page++) {
    const [header, got] = parsePage(id, await ask(SERVICE, id, `${address}&page=${page}`));
    if (page === 1 && header.total === 0) return [];
    // Caches have served the body of another query.
    if (header.page !== page || got?.some(({ indicator }) => indicator.id !== id))
      throw badReply(`${SERVICE} answered another question than the one for ${id}.`);
    rows = rows.concat(got ?? []);
    if (page < Math.min(header.pages, MAX_PAGES) && got?.length) continue;
    if (rows.length === header.total) break;
    throw badReply(`${SERVICE} gave ${rows.length} of the ${header.total} rows of ${id}.`);
  }
  const countries = new Set([...new Set(rows.map((one) => one.countryiso3code ?? ""))].filter(isCountry));
  return rows.flatMap(({ countryiso3code: country, date, value }) =>
    country && countries.has(country) && /^\d{4}$/.test(date) && value !== null && isPossible(series, value)
      ? { country, year: Number(date), series: id, value }
      : [],
  );
}
