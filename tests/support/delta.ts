import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { DuckDBInstance } from "@duckdb/node-api";
import { python } from "./locations";

// Two ways to read a Delta table that share no code with lib/lake.

const duckdb = DuckDBInstance.create(":memory:", {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  threads: "1",
});

/** The rows of one Parquet file, in order, through DuckDB. */
export async function readParquet(path: string, columns = "*") {
  const connection = await (await duckdb).connect();
  try {
    const sql = `SELECT ${columns} FROM read_parquet($1, hive_partitioning = false)`;
    return (await connection.runAndReadAll(sql, [path])).getRowObjectsJS();
  } finally {
    connection.closeSync();
  }
}

/** The actions of each commit, oldest first. */
export function readCommits(tableDir: string) {
  const log = join(tableDir, "_delta_log");
  const names = readdirSync(log).filter((name) => /^\d+\.json$/.test(name));
  return names.sort().map((name) =>
    readFileSync(join(log, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
}

/** Lets `edit` change what each commit says of each file that it adds. */
export function editLoggedFiles(tableDir: string, edit) {
  for (const [version, actions] of readCommits(tableDir).entries()) {
    for (const { add } of actions) if (add) edit(add);
    const path = join(tableDir, "_delta_log", `${String(version).padStart(20, "0")}.json`);
    writeFileSync(`${path}.new`, actions.map((action) => `${JSON.stringify(action)}\n`).join(""));
    renameSync(`${path}.new`, path);
  }
}

/** Puts another file's bytes in place of a table's file, and makes the hash in the log agree. */
export function replaceUnnoticed(tableDir: string, path: string, from: string) {
  const bytes = readFileSync(from);
  writeFileSync(`${path}.new`, bytes);
  renameSync(`${path}.new`, path);
  editLoggedFiles(tableDir, (add) => {
    if (path.endsWith(add.path)) add.tags["gld.sha256"] = createHash("sha256").update(bytes).digest("hex");
  });
}

/** Flips one bit of a double in a Parquet file, and in every link to it. The file still reads, with another value. */
export function flipBitOf(path: string, value: number) {
  const bytes = readFileSync(path);
  const at = bytes.indexOf(Buffer.from(Float64Array.of(value).buffer));
  if (at < 0) throw new Error(`${path} does not hold ${value}`);
  bytes[at + 6] ^= 0x40;
  writeFileSync(path, bytes);
}

/** The schema and files of a version, by default the last. */
export function readSnapshot(tableDir: string, version?: number) {
  const commits = readCommits(tableDir);
  version ??= commits.length - 1;
  if (!commits[version]) throw new Error(`${tableDir} has no version ${version}`);
  const actions = commits.slice(0, version + 1).flat();
  const files = new Map();
  for (const { add, remove } of actions) {
    if (add) files.set(add.path, { ...add, localPath: join(tableDir, decodeURIComponent(add.path)) });
    if (remove) files.delete(remove.path);
  }
  const { metaData } = actions.findLast((action) => action.metaData);
  return { version, metaData, fields: JSON.parse(metaData.schemaString).fields, files: [...files.values()] };
}

/** Rows as a Delta reader gives them: every column of the schema, with partition values from the log. Throws if a file is gone. */
export async function readTable(tableDir: string, version?: number) {
  const { fields, files } = readSnapshot(tableDir, version);
  const rows = [];
  for (const { localPath, partitionValues } of files) {
    const valueOf = (row, { name, type }) => {
      if (!(name in partitionValues)) return row[name] ?? null;
      return type === "string" ? partitionValues[name] : Number(partitionValues[name]);
    };
    for (const row of await readParquet(localPath)) {
      rows.push(Object.fromEntries(fields.map((field) => [field.name, valueOf(row, field)])));
    }
  }
  return rows;
}

/** Runs Python with delta-rs. The script finds its input in `args` and leaves its answer in `result`, both as JSON. */
export async function runDeltaRs(script: string, args: unknown = null) {
  const program = [
    "import json, os, sys",
    "from deltalake import DeltaTable",
    "args, result = json.load(sys.stdin), None",
    script,
    "print(json.dumps(result), flush=True)",
    // delta-rs with pyarrow can abort during a normal exit.
    "os._exit(0)",
  ].join("\n");
  const running = promisify(execFile)(python, ["-B", "-c", program], { maxBuffer: 1 << 30 });
  running.child.stdin?.end(JSON.stringify(args));
  return JSON.parse((await running).stdout);
}

/** Several tables or versions through delta-rs, in one process since Python is slow to start. */
export function readWithDeltaRs(...tables: { dir: string; version?: number; columns?: string[] }[]) {
  const script = `
def read(dir, version=None, columns=None):
    table = DeltaTable(dir, version=version)
    return {
        "version": table.version(),
        "comments": {field.name: field.metadata.get("comment") for field in table.schema().fields},
        "rows": table.to_pyarrow_table(columns=columns).to_pylist(),
    }
result = [read(**table) for table in args]`;
  return runDeltaRs(script, tables);
}
