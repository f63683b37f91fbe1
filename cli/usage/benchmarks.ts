import type { Command } from "commander";
import { as, declare, using } from "./declare";

const benchmarks = () => import("@/cli/benchmarks");

export function declareBenchmarks(program: Command): void {
  const group = declare(program, "benchmarks", {
    summary: "fetch or import the figures that surveys are compared with",
    about:
      'Load figures of WDI and ILOSTAT. Every version is compared with them at once, and no data file is read. "profile" shows the results.',
    examples: ["fetch --as Ana", "import wdi.csv --as Ana"],
    failsIf: "a series cannot be fetched, or the file cannot be read",
  });

  declare(group, "fetch", {
    summary: "fetch them from the World Bank and the ILO, once",
    about:
      "Call api.worldbank.org and rplumber.ilo.org once for each series, through HTTPS_PROXY if it is set. Nothing about your data is sent. The monthly fetch is turned on in Settings.",
    examples: ["--as Ana"],
    failsIf: "any series fails; the others are saved, and nothing that was stored is lost",
  })
    .addOption(as())
    .action((options: { as: string }) =>
      using(program, benchmarks, ({ fetchNow }, session) => fetchNow(session, options.as)),
    );

  declare(group, "import", {
    summary: "save the figures of a CSV file",
    about:
      "The file has the columns country, year, indicator and value, as in KEN,2019,SP.POP.TOTL,51202827. Or it is the World Bank's own download, as a CSV file or a zip. Shares are percentages. A value replaces the stored one of its country, year and indicator, and the rest are kept.",
    examples: ["wdi.csv --as Ana", "API_SP.POP.TOTL_DS2_en_csv_v2_56.zip --as Ana"],
    failsIf: "any part of the file cannot be read; nothing is then saved",
  })
    .argument("<file>", "a .csv or .zip file")
    .addOption(as())
    .action((file: string, options: { as: string }) =>
      using(program, benchmarks, ({ importFile }, session) => importFile(session, file, options.as)),
    );
}
