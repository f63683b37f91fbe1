import { parse } from "csv-parse/sync";
import { groupBy } from "@/lib/base/collections";
import {
  benchmarkCountry,
  isPossible,
  type BenchmarkSeries,
  type BenchmarkValue,
  type Breakdown,
} from "@/lib/core/benchmark-series";
import { isCountry } from "@/lib/core/names/country-name";
import { ask, badReply, FIRST_YEAR } from "./ask";

const SERVICE = "ILOSTAT";
const NEEDED = ["ref_area", "indicator", "time", "obs_value"];
const UNRELIABLE = "U";
const LABOUR_FORCE_SURVEY = "BA:";

/** Columns that a dataset does not use are absent. */
type Row = Partial<Record<string, string>>;

function parseRows(dataset: string, body: string): Row[] {
  const notTable = badReply(`${SERVICE} did not give a whole table for ${dataset}. A proxy may have answered for it.`);
  function columns(names: string[]): string[] {
    if (NEEDED.every((name) => names.includes(name))) return names;
    throw notTable;
  }
  try {
    return parse<Row>(body, { bom: true, columns, skip_empty_lines: true });
  } catch {
    throw notTable;
  }
}

/** A filter that the service does not know is ignored, so every row is held against the request. */
function isOf(row: Row, breakdown: Breakdown): boolean {
  const codes = [row.classif1, row.classif2].filter((code) => code && code !== "CUR_TYPE_LCU");
  return (row.sex ?? "SEX_T") === "SEX_T" && codes.join() === breakdown.join();
}

/** A year can have several sources. The ILO marks its best; failing that, a labour force survey is most like ours. */
function bestSource(rows: Row[]): Row[] {
  const usable = rows.filter((row) => row.best_source !== "0");
  const best = usable.find(({ source }) => source?.startsWith(LABOUR_FORCE_SURVEY)) ?? usable[0];
  return usable.filter(({ source }) => source === best?.source);
}

/** Every country's annual figures of some series that share a dataset. */
export async function fetchFromIlostat(
  dataset: string,
  wanted: readonly BenchmarkSeries[],
  apiUrl = "https://rplumber.ilo.org",
): Promise<BenchmarkValue[]> {
  const breakdowns = wanted.flatMap(({ query }) => [query?.rows ?? [], query?.whole ?? []]);
  const filters = [0, 1].map((place) => {
    const codes = new Set(breakdowns.flatMap((breakdown) => breakdown[place] ?? []));
    // A list is joined with a literal plus, and a blank filter would return everything.
    return codes.size > 0 ? `&classif${place + 1}=${[...codes].join("+")}` : "";
  });
  const sex = dataset.includes("_SEX_") ? "&sex=SEX_T" : "";
  const query = `id=${dataset}_A${sex}${filters.join("")}&timefrom=${FIRST_YEAR}&type=code&format=.csv`;
  const all = parseRows(dataset, await ask(SERVICE, dataset, `${apiUrl.replace(/\/$/, "")}/data/indicator?${query}`));
  if (all.some(({ indicator }) => indicator !== dataset))
    throw badReply(`${SERVICE} answered another question than the one for ${dataset}.`);

  const rows = all.filter(
    (row) => /^\d{4}$/.test(row.time ?? "") && row.obs_value && breakdowns.some((codes) => isOf(row, codes)),
  );
  return [...groupBy(rows, (row) => benchmarkCountry(row.ref_area ?? ""))]
    .filter(([country]) => isCountry(country))
    .flatMap(([country, own]) =>
      [...groupBy(own, ({ time }) => Number(time))].flatMap(([year, ofYear]) =>
        wanted.flatMap((series) => {
          const value = valueIn(bestSource(ofYear), series);
          return isPossible(series, value) ? { country, year, series: series.id, value } : [];
        }),
      ),
    );
}

/** NaN if the rows lack it. */
function valueIn(rows: Row[], { query }: BenchmarkSeries): number {
  const valueOf = (breakdown: Breakdown): number =>
    Number(rows.find((row) => isOf(row, breakdown) && row.obs_status !== UNRELIABLE)?.obs_value);
  if (!query) return NaN;
  return query.whole ? (100 * valueOf(query.rows)) / valueOf(query.whole) : valueOf(query.rows);
}
