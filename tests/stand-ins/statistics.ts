import { once } from "node:events";
import { createServer } from "node:http";
import { stringify } from "csv-stringify/sync";

// The World Bank's Indicators API and ILOSTAT on loopback, in the shapes of their recorded replies.

type WdiRow = [country: string, year: number, value: number | null];
/** Columns of ILOSTAT. `sex` is SEX_T and `best_source` is 1 unless they are given. */
type IloRow = Record<string, string | number>;

const ERROR_120 = [
  { message: [{ id: "120", key: "Invalid value", value: "The provided parameter value is not valid" }] },
];
const NO_DATA = [{ page: 0, pages: 0, per_page: 0, total: 0, sourceid: null, lastupdated: null }, null];
const ILO_COLUMNS = ["ref_area", "source", "indicator", "sex", "classif1", "classif2", "time", "obs_value"];
const ILO_NOTES = ["obs_status", "note_classif", "note_indicator", "note_source"];

const send = (response, status, type, body) => response.writeHead(status, { "content-type": type }).end(body);
const json = (response, body, status = 200) => send(response, status, "application/json", JSON.stringify(body));

export const faults = {
  "error-with-200": (response) => json(response, ERROR_120),
  "no-data": (response) => json(response, NO_DATA),
  "unknown-dataset": (response) => json(response, { error: "deprecated or invalid dataset id" }, 400),
  unavailable: (response) => send(response, 503, "text/html", "<h1>Service unavailable</h1>"),
  "proxy-page": (response) => send(response, 200, "text/html", "<h1>Sign in</h1>"),
  "cut-off": (response) => response.write("[", () => response.destroy()),
};

export async function startStatisticsStandIn(wdi: Record<string, WdiRow[]> = {}, ilo: Record<string, IloRow[]> = {}) {
  const requests: string[] = [];
  const state = {
    wdi,
    ilo,
    /** Lets a few rows take several pages. */
    maxPerPage: 32_767,
    ignoresFilters: false,
    /** Gives the fault for a request's address, if it has one. It may answer in any way. */
    fault: (() => undefined) as (url: string) => ((response) => void) | undefined,
  };

  function worldBank(response, id: string, query: URLSearchParams) {
    if (query.get("format") !== "json") return send(response, 200, "text/xml", "<wb:data />");
    if (Number(query.get("per_page")) > 32_767) return send(response, 400, "text/html", "<h1>Bad request</h1>");
    if (!/^[A-Z]{2}(\.[A-Z\d]+)+$/.test(id)) return json(response, ERROR_120);
    const all = state.wdi[id];
    if (!all) return json(response, NO_DATA);
    const [page, size] = [
      Number(query.get("page") ?? 1),
      Math.min(Number(query.get("per_page") ?? 50), state.maxPerPage),
    ];
    const rows = all.slice((page - 1) * size, page * size).map(([country, year, value]) => ({
      indicator: { id, value: "Its name" },
      country: { id: country.slice(0, 2), value: "Its name" },
      countryiso3code: country,
      date: String(year),
      value,
      unit: "",
      obs_status: "",
      decimal: 0,
    }));
    const counts = { page, pages: Math.ceil(all.length / size), per_page: String(size), total: all.length };
    json(response, [{ ...counts, sourceid: "2", lastupdated: "2026-10-08" }, rows]);
  }

  function ilostat(response, query: URLSearchParams) {
    const indicator = /^(\w+)_[AQM]$/.exec(query.get("id") ?? "")?.[1];
    if (!indicator) return faults["unknown-dataset"](response);
    const withOthers = state.ignoresFilters || query.get("best_source") === "all";
    // A literal plus arrives as a space, and a blank filter returns everything.
    const passes = (row, name) => !query.get(name) || query.get(name).split(" ").includes(row[name]);
    const rows = (state.ilo[indicator] ?? [])
      .map((row) => ({ source: "BA:7008", sex: "SEX_T", best_source: 1, indicator, ...row }))
      .filter((row) => withOthers || row.best_source === 1)
      .filter(
        (row) => state.ignoresFilters || ["ref_area", "sex", "classif1", "classif2"].every((name) => passes(row, name)),
      );
    const used = ILO_COLUMNS.filter((name) => !name.startsWith("classif") || rows.some((row) => name in row));
    const columns = [...used, ...ILO_NOTES, ...(withOthers ? ["best_source"] : [])];
    send(response, 200, "text/csv", stringify(rows, { columns, header: true, bom: true, quoted_string: true }));
  }

  const server = createServer(({ url }, response) => {
    requests.push(url);
    const fault = state.fault(url);
    if (fault) return fault(response);
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    const id = /^\/v2\/country\/all\/indicator\/([^/]+)$/.exec(pathname)?.[1];
    if (id) return worldBank(response, id, searchParams);
    if (pathname === "/data/indicator") return ilostat(response, searchParams);
    send(response, 404, "text/html", "<h1>Not found</h1>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  return Object.assign(state, {
    url,
    env: { GLD_WORLD_BANK_API: url, GLD_ILOSTAT_API: url },
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  });
}
