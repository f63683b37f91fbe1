import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startStatisticsStandIn } from "@/tests/stand-ins/statistics";
import { quickDataFolder, runCli } from "@/tests/support/cli";
import { libraryAt, named } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";

const KENYA = named("KEN_2016_LFS");
const populationIn = (json) => JSON.parse(json).checks.find(({ id }) => id === "benchmark-population").status;

test("a file, and then a fetch, give profile and check their verdicts", { timeout: 400_000 }, async () => {
  const root = scratch();
  const [data, library, csv, report] = ["data", "library", "wdi.csv", "report.html"].map((name) => join(root, name));
  mkdirSync(library);
  libraryAt(library).add(KENYA, { rows: 100, columns: { weight: ["double", Array(100).fill(500)] } });
  quickDataFolder(data, library);
  writeFileSync(csv, "country,year,indicator,value\nKEN,2016,SP.POP.TOTL,500\n");
  const services = await startStatisticsStandIn({ "SP.POP.TOTL": [["KEN", 2016, 50_000]] });
  onTestFinished(services.close);
  async function cli(...args) {
    const { code, stdout, stderr } = await runCli([...args, "--data", data], services.env);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  const file = join(
    library,
    readdirSync(library, { recursive: true }).find((path) => path.endsWith(".dta")),
  );
  expect(populationIn(await cli("check", file, "--benchmarks", csv, "--json", "--report", report))).toBe("flagged");
  expect(readFileSync(report, "utf8")).toMatch(/World Development Indicators.*<svg/s);

  await cli("sync");
  expect(await cli("benchmarks", "import", csv, "--as", "Ana")).toContain("Imported 1 benchmark");
  expect([populationIn(await cli("profile", KENYA, "--json")), services.requests]).toEqual(["flagged", []]);
  expect(await cli("benchmarks", "fetch", "--as", "Ana")).toContain("1 benchmark fetched");
  expect(populationIn(await cli("profile", KENYA, "--json"))).toBe("passed");
});
