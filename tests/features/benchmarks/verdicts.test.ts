import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { figuresSchema } from "@/lib/core/surveys/profile";
import { benchmarkChart, benchmarkRows } from "@/lib/features/benchmarks/chart";
import { compareWithBenchmarks } from "@/lib/features/benchmarks/verdicts";
import { seriesChecks } from "@/lib/features/benchmarks/jumps";
import { describeCheck } from "@/lib/features/quality/checks/registry";

const [POPULATION, MODELLED, NATIONAL] = ["SP.POP.TOTL", "SL.UEM.TOTL.ZS", "SL.UEM.TOTL.NE.ZS"];

/** Of Kenya in 2019. A benchmark is `[series, value, year?]`. */
function compare(indicators, given, { icls = "ICLS-13", recall = "7-day", variables = [], ...period } = {}) {
  const profile = { ...figuresSchema.parse({ indicators, recall }), variables, coverage: { icls } };
  const values = given?.map(([series, value, year = 2019]) => ({ country: "KEN", series, value, year }));
  return compareWithBenchmarks(profile, { country: "KEN", year: 2019, panel: false, ...period }, given && { values });
}
const result = (id, ...args) => compare(...args).checks.find((check) => check.id === `benchmark-${id}`);
const population = (value, ...rest) => result("population", { population: value }, ...rest).status;
const unemployment = (value, ...rest) => result("unemployment", { unemployment: value / 100 }, ...rest).status;

describe("the bands", () => {
  test("a rate passes exactly when its band and the benchmark's overlap", () => {
    const band = (value) => Math.max(0.05 * value, 0.75);
    const rate = fc.integer({ min: 0, max: 1000 }).map((tenths) => tenths / 10);
    fc.assert(
      fc.property(rate, fc.integer({ min: -80, max: 80 }), (theirs, gap) => {
        const ours = Math.min(100, Math.max(0, theirs + gap / 10));
        const overlaps = Math.abs(ours - theirs) < band(ours) + band(theirs) - 1e-7;
        expect(unemployment(ours, [[MODELLED, theirs]])).toBe(overlaps ? "passed" : "flagged");
      }),
      { seed: 17, numRuns: 300 },
    );
  });

  test("counts pass between 0.905 and 1.105, and wages between 0.818 and 1.222", () => {
    const expected = ["flagged", "passed", "passed", "flagged"];
    expect([904, 906, 1105, 1106].map((value) => population(value, [[POPULATION, 1000]]))).toEqual(expected);
    const wage = (value) => result("mean-monthly-wage", { meanMonthlyWage: value }, [["EAR_EMTA_SEX_NB", 1000]]).status;
    expect([818, 819, 1222, 1223].map(wage)).toEqual(expected);
  });

  test("weights 100 times too large are named, and only inform", () => {
    const found = result("population", { population: 5e9 }, [[POPULATION, 5e7]]);
    expect(found).toMatchObject({ status: "flagged", faults: ["weight"] });
    expect(found.observed).toMatch(/100 times.*weight/);
    expect(describeCheck(found)).toMatchObject({ block: "Benchmarks", severity: "oddity" });
  });
});

describe("which sources count", () => {
  test("WDI's copy of an ILO series is shown, and is not counted again", () => {
    const given = Object.entries({ [NATIONAL]: 10, UNE_DEAP_SEX_AGE_RT: 10, [MODELLED]: 30 });
    const { comparisons } = compare({ unemployment: 0.2 }, given);
    expect(comparisons[0].benchmark.mean).toBeCloseTo(0.2);
    expect(benchmarkRows(comparisons).map((row) => row.at(-1))).toEqual(["Yes", "No: a copy", "Yes"]);
    expect(benchmarkChart(comparisons).match(/<title>/g)).toHaveLength(4);
  });

  test("the survey's year wins, a near one stands in, and a far one does not", () => {
    const near = [NATIONAL, 30, 2018];
    expect(unemployment(5, [[MODELLED, 5], near])).toBe("passed");
    expect(unemployment(5, [near, [NATIONAL, 5, 2020]])).toBe("flagged");
    expect(unemployment(5, [[NATIONAL, 30, 2016]])).toBe("not-checked");
    const wage = result("mean-monthly-wage", { meanMonthlyWage: 9 }, [["EAR_EMTA_SEX_NB", 1, 2018]]);
    expect(wage.status).toBe("not-checked");
  });

  test("only the series that fits icls_v", () => {
    const both = Object.entries({ [MODELLED]: 3, UNE_5EAP_SEX_AGE_RT: 12 });
    const icls19 = { icls: "ICLS-19" };
    expect([unemployment(12, both, icls19), unemployment(3, both, icls19)]).toEqual(["passed", "flagged"]);
    expect([unemployment(12, both), unemployment(3, both)]).toEqual(["flagged", "passed"]);
    expect(unemployment(12, both.slice(0, 1), icls19)).toBe("not-checked");
    expect(population(100, [[POPULATION, 1]], icls19)).toBe("flagged");
  });

  test("having none is said", () => {
    for (const given of [null, []]) {
      const { checks, absence, credit } = compare({ population: 5 }, given);
      expect([absence, credit]).toEqual([expect.stringContaining("no benchmarks"), null]);
      expect(checks.filter(({ status }) => status !== "not-checked")).toEqual([]);
    }
  });
});

describe("a survey that is not the whole country in one year", () => {
  const country = Object.entries({ [POPULATION]: 1000, "SP.POP.0014.TO.ZS": 40, "SP.URB.TOTL.IN.ZS": 30 });
  const statusOf = (id, indicators, given = country) => result(id, indicators, given).status;

  test("adults only are compared with the adults", () => {
    const adults = (people, given?) => statusOf("population", { population: people, aged0to14: 0 }, given);
    expect([600, 60_000].map((people) => adults(people))).toEqual(["passed", "flagged"]);
    expect([600, 60_000].map((people) => adults(people, country.slice(0, 1)))).toEqual(["not-checked", "flagged"]);
    expect(statusOf("aged-0-to-14", { aged0to14: 0 })).toBe("not-checked");
  });

  test("towns only are compared with the towns, unless their weights make a whole country", () => {
    const [towns, miscoded] = [300, 1000].map((people) => ({ population: people, urbanShare: 1 }));
    expect([statusOf("population", towns), statusOf("urban-share", towns)]).toEqual(["passed", "not-checked"]);
    expect(statusOf("urban-share", miscoded)).toBe("flagged");
  });

  test("a panel's count is flagged only when no number of visits explains it", () => {
    const panel = { panel: true, yearEnd: 2021 };
    expect(unemployment(30, [[MODELLED, 5]], panel)).toBe("not-checked");
    expect([3000, 300_000].map((people) => population(people, country, panel))).toEqual(["not-checked", "flagged"]);
  });

  test("a quarter has its season, and a 12-month recall is not compared", () => {
    const given = [[MODELLED, 5]];
    expect([unemployment(7, given), unemployment(7, given, { quarter: "Q1" })]).toEqual(["flagged", "passed"]);
    expect(unemployment(30, given, { recall: "12-month" })).toBe("not-checked");
  });
});

describe("jumps and breaks", () => {
  const round = (indicators, index, rest = {}) => ({
    ...{ name: `${index}`, survey: "LFS", panel: false, time: 2010 + index, period: `${2010 + index}` },
    ...{ icls: "ICLS-13", isco: "isco_1988", isic: "isic_3", recall: "7-day", role: "newest" },
    indicators: figuresSchema.parse({ indicators }).indicators,
    ...rest,
  });
  const checksAt = (rounds, own) => seriesChecks(rounds.with(own, { ...rounds[own], role: "this" }));
  const flaggedIn = (rounds, check = 0) =>
    [...rounds.keys()].filter((own) => checksAt(rounds, own)[check].status === "flagged");
  const populations = (...people) => people.map((value, index) => round({ population: value }, index));

  test.for([
    ["steady growth", [100, 103, 106, 109], []],
    ["a spike", [100, 102, 10_400, 106, 108], [2]],
    ["a spike at the start", [10_000, 102, 104], [0]],
    ["a spike before the end", [100, 10_200, 104], [1]],
    ["a step", [100, 102, 204, 208], [2]],
  ])("%s", ([, people, expected]) => expect(flaggedIn(populations(...people))).toEqual(expected));

  test.for([{ icls: "ICLS-19" }, { isco: "isco_2008" }, { isic: "isic_4" }])(
    "%o is a break, and no jump",
    (edition) => {
      const rates = [0.7, 0.71, 0.5, 0.51].map((participation) => ({ participation }));
      expect(flaggedIn(rates.map((rate, index) => round(rate, index)))).toEqual([2]);
      const rounds = rates.map((rate, index) => round(rate, index, index >= 2 ? edition : {}));
      expect([flaggedIn(rounds), flaggedIn(rounds, 1)]).toEqual([[], [2]]);
      expect(flaggedIn(populations(100, 102).concat(round({ population: 9000 }, 2, edition)))).toEqual([2]);
    },
  );

  test("seasons, other surveys and panels are no jumps", () => {
    const seasons = [0, 0.5, 1, 1.5].map((time) => round({ agriculture: time % 1 ? 0.4 : 0.3 }, time));
    expect(flaggedIn(seasons)).toEqual([]);
    const others = [round({ population: 3 }, 1, { survey: "ZNZ" }), round({ population: 900 }, 2, { panel: true })];
    expect(flaggedIn([...populations(100), ...others])).toEqual([]);
  });
});
