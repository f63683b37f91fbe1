import type { BenchmarkValue } from "@/lib/core/benchmark-series";
import { parseFolderName } from "@/lib/core/names/folder-name";
import { Dice } from "./dice";
import { economyOf } from "./economies";
import { HOUSEHOLDS, peopleOf, type Person } from "./people";
import { sampleVersions } from "./sample-versions";

type Test = (person: Person) => boolean;

const aged =
  (from: number, until = Infinity): Test =>
  ({ age }) =>
    Number(age) >= from && Number(age) < until;
const has =
  (variable: string, ...codes: number[]): Test =>
  (person) =>
    codes.some((code) => person[variable] === code);

/** A flawless round's figures, under the codes of the real series. */
function figuresOf(people: Person[]): Record<string, number> {
  const total = (test: Test): number => people.filter(test).reduce((sum, { weight }) => sum + Number(weight), 0);
  const percent = (part: Test, whole: Test): number => (100 * total(part)) / total(whole);
  const [all, adults, active, employed] = [aged(0), aged(15), has("lstatus", 1, 2), has("lstatus", 1)];
  const [participation, employment] = [percent(active, adults), percent(employed, adults)];
  const unemployment = percent(has("lstatus", 2), active);
  return {
    "SP.POP.TOTL": total(all),
    "SP.POP.TOTL.FE.ZS": percent(has("male", 0), all),
    "SP.POP.0014.TO.ZS": percent(aged(0, 15), all),
    "SP.POP.1564.TO.ZS": percent(aged(15, 65), all),
    "SP.POP.65UP.TO.ZS": percent(aged(65), all),
    "SP.URB.TOTL.IN.ZS": percent(has("urban", 1), all),
    "SL.TLF.TOTL.IN": total(active),
    EMP_2EMP_SEX_AGE_NB: total(employed) / 1000,
    "SL.TLF.CACT.ZS": participation,
    "SL.TLF.CACT.NE.ZS": participation,
    "SL.EMP.TOTL.SP.ZS": employment,
    "SL.EMP.TOTL.SP.NE.ZS": employment,
    "SL.UEM.TOTL.ZS": unemployment,
    "SL.UEM.TOTL.NE.ZS": unemployment,
    "SL.AGR.EMPL.ZS": percent(has("industrycat4", 1), employed),
    "SL.IND.EMPL.ZS": percent(has("industrycat4", 2), employed),
    "SL.SRV.EMPL.ZS": percent(has("industrycat4", 3, 4), employed),
    "EMP_2EMP_AGE_STE_NB:1": percent(has("empstat", 1), employed),
  };
}

function invent(country: string): BenchmarkValue[] {
  const surveys = sampleVersions
    .map(({ name }) => parseFolderName(`${name}_GLD`))
    .flatMap((parsed) => (parsed.kind === "harmonized" ? parsed.identity : []))
    .filter((identity) => identity.country === country && !identity.panel);
  const [first, last] = [surveys[0], surveys.at(-1)];
  if (!first || !last) return [];

  return Array.from({ length: last.year - first.year + 1 }, (_, index) => first.year + index).flatMap((year) => {
    // A year's first survey stands for the country. So Zanzibar's is flagged, as a survey of one territory would be.
    const { survey, quarter } = surveys.find((one) => one.year >= year) ?? last;
    const round = { series: `${country}/${survey}`, year, quarter: quarter ? 3 : null, households: HOUSEHOLDS };
    const figures = figuresOf(peopleOf(round, economyOf(country, survey, year)));
    return Object.entries({ ...figures, "FP.CPI.TOTL": 100 * 1.04 ** (year - 2010) }).map(([series, exact]) => {
      const value = exact * (0.97 + 0.06 * new Dice(`${country}/${series}`).next());
      return { country, year, series, value: Number(value.toPrecision(4)) };
    });
  });
}

const invented = new Map<string, BenchmarkValue[]>();

/** Benchmarks for the sample library: its own figures, a few percent off. They are never stored. */
export function sampleBenchmarks(country: string): BenchmarkValue[] {
  const values = invented.get(country) ?? invent(country);
  invented.set(country, values);
  return values;
}
