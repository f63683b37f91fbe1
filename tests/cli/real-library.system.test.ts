import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { quickDataFolder, runCli } from "@/tests/support/cli";
import { readTable, runDeltaRs } from "@/tests/support/delta";
import { libraryAt, named } from "@/tests/support/library";
import { describeWith, python, shared } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";

// These have Confidential data, a panel and contested slots.
// GLD_TEST_COUNTRIES=all takes the whole library of 2,047 folders, which needs some minutes.
const countries = (process.env.GLD_TEST_COUNTRIES ?? "EGY GEO TZA").replace("all", "").split(" ").filter(Boolean);
const MISFILED = "PAK/PAK_2012_LFS/PAK_2010_LFS_V01_M_V04_A_GLD";
const SLOW = { timeout: 1_800_000 };

async function succeed(data, ...args) {
  const { code, stdout, stderr } = await runCli([...args, "--data", data]);
  expect(code, stderr).toBe(0);
  return stdout;
}

const versionsIn = (data) => readTable(join(data, "lake/_ingestion_metadata"));

describeWith(["shared", "peers"], "on real input", () => {
  test(
    "GLD's own folder names become two stacks that delta-rs reads, with no Egyptian row in the Official Use one",
    SLOW,
    async () => {
      const root = scratch();
      const library = join(root, "library");
      execFileSync(python, ["-B", shared("peers/make_library.py"), library, "200", ...countries]);
      const data = quickDataFolder(join(root, "data"), library);

      await succeed(data, "sync");
      await succeed(data, "approve", "--clean", "--as", "Ana");
      await succeed(data, "stacking", "approve", "--all", "--as", "Ana");
      const versions = await versionsIn(data);

      const folders = readFileSync(shared("gld/version-folders.txt"), "utf8").split("\n");
      const harmonized = folders.filter(
        (path) => /_A_GLD$/i.test(path) && (countries.length === 0 || countries.includes(path.slice(0, 3))),
      );
      const ingested = versions.filter((version) => version.ingested);
      expect(ingested).toHaveLength(harmonized.filter((path) => path !== MISFILED).length);

      const script = `
from collections import Counter
def column(table, name): return DeltaTable(f"{args}/lake/{table}").to_pyarrow_table(columns=[name])[name].to_pylist()
result = {stack: Counter(label.split("@")[0] for label in column(f"gld_harmonized_{stack}", "gld_revision")) for stack in ("all", "ouo")}
result["countries"] = sorted(set(column("gld_harmonized_ouo", "countrycode")))
result["summaries"] = [len(column(table, "country")) for table in ("_ingestion_metadata", "gld_availability", "gld_variable_coverage")]`;
      const lake = await runDeltaRs(script, data);
      const stacked = versions.filter((version) => version.stacking === 1);
      const isPanel = ({ survey }) => survey.endsWith("PANEL");
      const rowsOf = (list) => Object.fromEntries(list.map(({ filename }) => [filename, 200]));

      expect(stacked.some(({ country }) => country === "EGY")).toBe(true);
      expect(versions.some(isPanel)).toBe(true);
      expect(stacked.filter(isPanel)).toEqual([]);
      expect(lake.all).toEqual(rowsOf(stacked));
      expect(lake.ouo).toEqual(rowsOf(stacked.filter(({ country }) => country !== "EGY")));
      expect(lake.countries).not.toContain("EGY");
      expect(lake.summaries).toEqual([
        versions.length,
        new Set(stacked.map(({ country, year, survey }) => country + year + survey)).size,
        stacked.length,
      ]);
    },
  );

  test(
    "real Stata files in version folders are ingested and profiled, and time travel gives each back",
    SLOW,
    async () => {
      const root = scratch();
      const library = libraryAt(join(root, "library"));
      const files = readdirSync(shared("stata/files")).filter((name) => /^gld-|^sample|_11[3-9]\.dta$/.test(name));
      const sources = new Map(
        files.map((file, index) => [
          named(`KEN_${1900 + Math.floor(index / 5)}_LFS`, (index % 5) + 1),
          shared("stata/files", file),
        ]),
      );
      for (const [name, source] of sources) {
        mkdirSync(dirname(library.dataFileOf(name)), { recursive: true });
        cpSync(source, library.dataFileOf(name));
      }
      const data = quickDataFolder(join(root, "data"), library.root);
      await succeed(data, "sync");

      const versions = await versionsIn(data);
      const tables = versions.map(({ filename, table_name, table_version }) => [
        sources.get(filename),
        join(data, "lake", table_name),
        table_version,
      ]);
      const script = `
sys.path.insert(0, args["peers"])
from check_delta import problems
result = [os.path.basename(table[0]) for table in args["tables"] if list(problems(*table))]`;
      expect(tables.length).toBeGreaterThan(60);
      expect(await runDeltaRs(script, { peers: shared("peers"), tables })).toEqual([]);
    },
  );
});
