import { expect, onTestFinished, test } from "vitest";
import { fireSchedules } from "@/jobs/runner/schedules";
import { perform } from "@/lib/application/make-change";
import { reviewVersion } from "@/lib/application/version-review";
import { importBenchmarks } from "@/lib/features/benchmarks/commands";
import { loadBenchmarks } from "@/lib/features/benchmarks/stored";
import { faults, startStatisticsStandIn } from "@/tests/stand-ins/statistics";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { ana, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const kenya = (obs_value, classif1, rest = {}) => ({ ref_area: "KEN", time: 2016, obs_value, classif1, ...rest });
const ADULTS = "AGE_YTHADULT_YGE15";
const FETCHED = {
  "SP.POP.TOTL 2016": 47e6,
  "SP.POP.TOTL 2017": 48e6,
  "FP.CPI.TOTL 2016": 159.6,
  "UNE_DEAP_SEX_AGE_RT 2016": 2.757,
  "EMP_TEMP_SEX_ECO_NB:AGR 2016": 40,
};

async function connected() {
  // prettier-ignore
  const services = await startStatisticsStandIn(
    {
      "SP.POP.TOTL": [["AFE", 2016, 6e8], ["", 2016, 1], ["KEN", 2018, null], ["KEN", 2017, 48e6], ["KEN", 2016, 47e6]],
      "FP.CPI.TOTL": [["KEN", 2016, 159.6]],
    },
    {
      UNE_DEAP_SEX_AGE_RT: [
        kenya(9, ADULTS, { best_source: 0 }), kenya(8, ADULTS, { sex: "SEX_F" }), kenya(7, "AGE_YTHADULT_Y15-24"),
        kenya(2.757, ADULTS, { source: "BB:7021" }), kenya("", ADULTS, { time: 2015 }),
        kenya(6, ADULTS, { time: 2014, obs_status: "U" }), kenya(27, ADULTS, { ref_area: "KOS" }),
      ],
      EMP_TEMP_SEX_ECO_NB: [kenya(1, "ECO_AGGREGATE_AGR"), kenya(80, "ECO_SECTOR_AGR"), kenya(200, "ECO_SECTOR_TOTAL")],
    },
  );
  onTestFinished(services.close);
  const world = makeWorld(database, { env: services.env });
  async function stored(country = "KEN") {
    const { values } = await loadBenchmarks(world.db, country);
    return Object.fromEntries(values.map(({ series, year, value }) => [`${series} ${year}`, value]));
  }
  async function fetchOnce() {
    await world.act("fetchBenchmarks", {});
    return world.db.run.findFirst({ where: { job: "benchmarks" }, orderBy: { id: "desc" } });
  }
  return { services, world, stored, fetchOnce };
}

test("nothing is called until an admin turns the fetch on, and then it is monthly", async () => {
  const { services, world, stored } = await connected();
  async function callsIn(months) {
    await fireSchedules(world.db, new Date(Date.now() + months * 31 * 86_400_000));
    await world.work({ job: "benchmarks" });
    return services.requests.splice(0).length;
  }
  expect([await callsIn(0), await callsIn(1), await loadBenchmarks(world.db, "KEN")]).toEqual([0, 0, null]);
  await world.decide("setBenchmarkFetch", { enabled: true });
  expect(await callsIn(0)).toBeGreaterThan(0);
  expect([await stored(), await stored("XKX")]).toEqual([FETCHED, { "UNE_DEAP_SEX_AGE_RT 2016": 27 }]);
  expect(await callsIn(2)).toBeGreaterThan(0);
  await world.decide("setBenchmarkFetch", { enabled: false });
  expect(await callsIn(4)).toBe(0);
});

test("pages, ignored filters and other sources change nothing", async () => {
  const { services, stored, fetchOnce } = await connected();
  Object.assign(services, { maxPerPage: 2, ignoresFilters: true });
  expect([(await fetchOnce()).status, await stored()]).toEqual(["SUCCEEDED", FETCHED]);
});

test("a partial or failed fetch is no success, and loses nothing", async () => {
  const { services, stored, fetchOnce } = await connected();
  await fetchOnce();
  services.maxPerPage = 1;
  services.wdi = { "SP.POP.TOTL": [2016, 2017].map((year) => ["KEN", year, 1]), "FP.CPI.TOTL": [["KEN", 2017, 172]] };
  for (const fault of ["error-with-200", "no-data", "proxy-page", "cut-off"]) {
    services.fault = (url) => (/page=2|UNE_DEAP/.test(url) ? faults[fault] : undefined);
    expect([(await fetchOnce()).status, await stored()]).toEqual(["PARTIAL", { ...FETCHED, "FP.CPI.TOTL 2017": 172 }]);
  }
  services.fault = () => faults.unavailable;
  expect(await fetchOnce()).toMatchObject({ status: "FAILED", outcome: expect.stringContaining("503") });
  expect(await stored()).toMatchObject(FETCHED);
});

test("an import changes a verdict at once, which can be waived and stops no approval", async () => {
  const world = makeWorld(database);
  const name = named("KEN_2016_LFS");
  world.library.add(name, { rows: 100, columns: { weight: ["double", Array(100).fill(500)] } });
  await world.sync();
  const review = () => reviewVersion(world.db, world.curator.destination.id, { name });
  const result = async () => (await review()).checks.find(({ id }) => id === "benchmark-population").result;
  async function resultWith(value) {
    const values = [{ country: "KEN", year: 2016, series: "SP.POP.TOTL", value }];
    const { runIds } = await perform(world.curator, ana, importBenchmarks, { fileName: "a.csv", values, skipped: [] });
    expect(runIds).toEqual([]);
    return result();
  }
  expect([await result(), await resultWith(50_000), await resultWith(500)]).toEqual([
    "not-checked",
    "passed",
    "flagged",
  ]);
  const { version, objections } = await review();
  expect(objections["Official Use"]).toEqual([]);
  const which = { versionId: version.id, revisionId: version.current.id, checkId: "benchmark-population" };
  await world.decide("waiveCheck", { ...which, reason: "Known" });
  expect(await result()).toBe("waived");
  await world.decide("removeBenchmarks", { reason: "The wrong file" });
  expect(await result()).toBe("not-checked");
});
