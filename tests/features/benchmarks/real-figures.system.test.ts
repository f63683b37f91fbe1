import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { fetchFromIlostat } from "@/lib/adapters/statistics/ilostat";
import { fetchFromWorldBank } from "@/lib/adapters/statistics/world-bank";
import { seriesNamed } from "@/lib/core/benchmark-series";
import { readBenchmarkFile } from "@/lib/features/benchmarks/read-file";
import { startStatisticsStandIn } from "@/tests/stand-ins/statistics";
import { describeWith, shared } from "@/tests/support/outside";

const bytesOf = (path) => readFileSync(shared("benchmarks", path));

async function replaying(file) {
  const services = await startStatisticsStandIn();
  onTestFinished(services.close);
  services.fault = () => (response) => response.end(bytesOf(`replies/${file}`));
  return services.url;
}
const fromBank = async (file, id) => fetchFromWorldBank(seriesNamed(id), await replaying(file));
const fromIlo = async (file, id) => fetchFromIlostat(id, [seriesNamed(id)], await replaying(file));

describeWith(["shared"], "real files and recorded replies", () => {
  test.for([
    ["wdi.csv", 34_059 - 2130 - 2328 - 2007],
    ["ilo-modelled.csv", 7609],
  ])("%s is read whole", async ([file, count]) => {
    expect((await readBenchmarkFile(file, bytesOf(file))).values).toHaveLength(count);
  });

  test("the World Bank's download gives countries, and no regions", async () => {
    const bytes = bytesOf("replies/API_SL.UEM.TOTL.NE.ZS_DS2_en_csv_v2_125709.csv");
    const { values } = await readBenchmarkFile("API.csv", bytes);
    expect(values).toContainEqual({ country: "KEN", year: 2019, series: "SL.UEM.TOTL.NE.ZS", value: 5.014 });
    expect(values.filter(({ country }) => country === "WLD" || country === "EUU")).toEqual([]);
  });

  test("the World Bank's replies", async () => {
    const values = await fromBank("wb-bra-participation.json", "SL.TLF.CACT.ZS");
    expect(values[0]).toEqual({ country: "BRA", year: 2025, series: "SL.TLF.CACT.ZS", value: 63.139 });
    expect(await fromBank("wb-no-data.json", "SP.POP.TOTL")).toEqual([]);
    await expect(fromBank("wb-bra-participation.json", "SP.POP.TOTL")).rejects.toThrow(/another question/);
    await expect(fromBank("wb-error-120.json", "SP.POP.TOTL")).rejects.toThrow(/error 120/);
    await expect(fromBank("wb-null-values-excerpt.json", "SL.AGR.EMPL.ZS")).rejects.toThrow(/4 of the 1056/);
  });

  test("ILOSTAT's replies", async () => {
    const values = await fromIlo("ilo-ken-unemployment-all-sources.csv", "UNE_DEAP_SEX_AGE_RT");
    expect(values.map(({ value }) => value)).toEqual([5.585, 5.014, 2.757, 9.6, 9.957, 10.004]);
    for (const file of ["ilo-error-400.json", "ilo-monthly-earnings-labels-excerpt.csv"])
      await expect(fromIlo(file, "EAR_EMTA_SEX_NB")).rejects.toThrow(/whole table/);
  });
});
