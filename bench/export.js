// A release's export beside pandas and DuckDB, on stacks of one survey at two sizes.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { bundle, input, node, usedBy } from "./measure.js";
import { median } from "./median.js";
import { options, python, root } from "./setting.js";

const rounds = Number(options.rounds);
const [small, large] = [Number(options.rows) / 10, Number(options.rows)];
const work = join(options.dir, "export");

// Nullable types, or an integer column with a gap would be written as 1.0.
const PANDAS = `
import sys, pandas
frame = pandas.read_parquet(sys.argv[1], dtype_backend="numpy_nullable", partitioning=None)
frame.reindex(columns=sys.argv[2].split(",")).to_csv(sys.argv[3], index=False, lineterminator="\\r\\n")`;

const filesIn = (dir, pattern) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(dir, name));

/** Stacks a survey, and returns how each contender exports it and where to. */
function contenders(rows) {
  const data = join(work, String(rows));
  const [program, ...args] = node("bench/pipeline.js", input(rows), data);
  execFileSync(program, args);
  const stack = join(data, "lake/gld_harmonized_ouo");
  const [parquet] = filesIn(stack, /\.parquet$/);
  const commits = filesIn(stack, /\.json$/).sort();
  const actions = commits.flatMap((path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse));
  const { fields } = JSON.parse(actions.findLast(({ metaData }) => metaData).metaData.schemaString);
  const columns = fields.map(({ name }) => name).join();
  const [exported, out] = [join(data, "lake/_exports"), join(data, "out")];
  const duckdb = [process.execPath, join(root, "bench/export-duckdb.js")];
  return [
    { name: "export", rows, out: exported, command: node("bench/export-stack.js", data) },
    { name: "export again", rows, out: exported, isKept: true, command: node("bench/export-stack.js", data) },
    { name: "pandas", rows, out, command: [python, "-c", PANDAS, parquet, columns, join(out, "rows.zip")] },
    { name: "DuckDB", rows, out, command: [...duckdb, parquet, columns, join(out, "rows.csv.gz")] },
  ];
}

function measure({ command, out, isKept }) {
  if (!isKept) rmSync(out, { recursive: true, force: true });
  mkdirSync(out, { recursive: true });
  const used = usedBy(command);
  return { ...used, bytes: filesIn(out, /\.(zip|gz)$/).reduce((sum, path) => sum + statSync(path).size, 0) };
}

await bundle("bench/pipeline.js", "bench/export-stack.js");
rmSync(work, { recursive: true, force: true });
const entries = [small, large].flatMap(contenders).map((entry) => ({ ...entry, runs: [] }));
// Interleaved, so that whatever else the machine is doing weighs on all alike.
for (let round = 1; round <= rounds; round++) {
  for (const entry of entries) entry.runs.push(measure(entry));
  console.error(`Round ${round} of ${rounds}`);
}
rmSync(work, { recursive: true });

const figures = entries.map(({ name, rows, runs }) => ({
  name,
  rows,
  cpu: median(runs.map(({ cpu }) => cpu)),
  peak: Math.max(...runs.map(({ megabytes }) => megabytes)),
  bytes: runs[0].bytes,
}));
const of = (name, rows = large) => figures.find((found) => found.name === name && found.rows === rows);
const ours = of("export");
const results = [
  ["Speed against pandas", of("pandas").cpu / ours.cpu, "×", "≥", 5],
  ["Speed against DuckDB", of("DuckDB").cpu / ours.cpu, "×", "≥", 1],
  ["Peak memory", ours.peak, " MB", "≤", 500],
  ["Peak memory at ten times the rows", ours.peak / of("export", small).peak, "×", "≤", 2],
  ["Time a row at ten times the rows", ours.cpu / 10 / of("export", small).cpu, "×", "≤", 1.1],
  ["Size against pandas' zip", ours.bytes / of("pandas").bytes, "×", "≤", 1.1],
  ["Exporting again, as a share of the first time", of("export again").cpu / ours.cpu, "×", "≤", 0.1],
];

console.log(`\nThe export, as the median of ${rounds} rounds:\n`);
console.log("| Measure | Result | Must reach | Holds |\n| --- | --: | --: | --- |");
for (const [name, value, unit, sign, limit] of results) {
  const holds = sign === "≥" ? value >= limit : value <= limit;
  console.log(`| ${name} | ${value.toPrecision(3)}${unit} | ${sign} ${limit}${unit} | ${holds ? "yes" : "NO"} |`);
  if (!holds) process.exitCode = 1;
}
console.log("\n| Process | Rows | CPU s | Peak MB | Output MB |\n| --- | --: | --: | --: | --: |");
for (const { name, rows, cpu, peak, bytes } of figures) {
  const cells = [name, rows.toLocaleString("en-US"), cpu.toFixed(1), peak.toFixed(0), (bytes / 1e6).toFixed(1)];
  console.log(`| ${cells.join(" | ")} |`);
}
