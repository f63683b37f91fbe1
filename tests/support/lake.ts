import { readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { convertFile } from "@/lib/adapters/lake/local/convert-file";
import { openLocalLake } from "@/lib/adapters/lake/local/local-lake";
import { sha256 } from "@/lib/base/digest";
import { readSnapshot, readTable } from "./delta";
import { dta, type Dta, type DtaVariable } from "./dta";
import { scratch } from "./scratch";

/** Converts a made-up file, and reads the table back through DuckDB. */
export async function converted(file: Dta | Buffer) {
  const dir = scratch();
  const [path, tableDir] = [join(dir, "survey.dta"), join(dir, "table")];
  writeFileSync(path, Buffer.isBuffer(file) ? file : dta(file));
  const result = await convertFile(path, tableDir);
  const rows = await readTable(tableDir);
  const column = (name: string) => rows.map((row) => row[name]);
  const warning = (code: string) => result.warnings.find((found) => found.code === code)?.message;
  return { ...readSnapshot(tableDir), result, path, tableDir, rows, column, warning };
}

export const filesUnder = (dir: string) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(dir, join(entry.parentPath, entry.name)))
    .sort();

export const dataFilesUnder = (dir: string) => filesUnder(dir).filter((path) => !path.startsWith("_delta_log"));

export const people = (...pids: string[]): DtaVariable[] => [{ name: "pid", type: "str12", values: pids }];

/** A lake in a scratch folder. Versions are named like `KEN_2016_LFS_V01` or `THA_2021_LFS-Q2_V01`. */
export function aLake(dictionary?, dataDir = scratch()) {
  const lake = openLocalLake(dataDir, dictionary);
  onTestFinished(() => lake.close());
  const tableDir = (table: string) => join(dataDir, "lake", table);
  const stackDir = (stack: string) => tableDir(`gld_harmonized_${stack}`);

  /** The arguments of `loadRevision`. */
  function offer(version: string, content: DtaVariable[] | Buffer) {
    const [, country, year, survey, quarter = null] = /^(\w{3})_(\d{4})_(.+?)(?:-(Q\d))?_V\d+$/.exec(version)!;
    const bytes = Buffer.isBuffer(content) ? content : dta({ variables: content });
    const localPath = join(scratch(), "copy");
    writeFileSync(localPath, bytes);
    const table = version
      .replace(/_V\d+$/, "")
      .replace(/\W+/g, "_")
      .toLowerCase();
    const revision = { label: `${version}@${sha256(bytes)}`, table, country, year: Number(year), survey, quarter };
    return { revision, source: { localPath, displayName: `${version}.dta`, beforeCommit: async () => {} } };
  }

  /** The result serves as a pinned revision, and as its slot. */
  async function load(version: string, content: DtaVariable[] | Buffer, options?) {
    const { revision, source } = offer(version, content);
    return { ...revision, ...(await lake.loadRevision(revision, source, options)) };
  }

  const pids = async (dir: string, version?: number) => (await readTable(dir, version)).map(({ pid }) => pid).sort();

  return { lake, dataDir, tableDir, stackDir, offer, load, pids };
}
