// The data engine beside pandas and numpy, on one survey of a million rows.
import { execFileSync } from "node:child_process";
import { cpSync, linkSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { atLeast, atMost, count, median, printFigures, printTable } from "./figures.js";
import { bundle, input, node, usedBy } from "./measure.js";
import { cliPath, options, peers, python } from "./setting.js";

const [rounds, rows] = [Number(options.rounds), Number(options.rows)];
const out = join(options.dir, "out");

/** User and system time of the whole process, its peak memory, and the size of the Parquet that it wrote. */
function measure(command) {
  rmSync(out, { recursive: true, force: true });
  if (command.includes("sync")) cpSync(yesterday, out, { recursive: true });
  const used = usedBy(command);
  const written = readdirSync(out).filter((name) => name.endsWith(".parquet"));
  return { ...used, bytes: written.reduce((sum, name) => sum + statSync(join(out, name)).size, 0) };
}

/** A data folder that has had its first daily job, and whose library has since gained the survey. */
function installation() {
  const [data, library] = ["yesterday", "one-survey"].map((name) => join(options.dir, name));
  for (const dir of [data, library]) rmSync(dir, { recursive: true, force: true });
  mkdirSync(library);
  execFileSync(process.execPath, [cliPath, "sync", "--data", data, "--library", library], { stdio: "ignore" });

  const version = "ZZA_2020_LFS_V01_M_V02_A_GLD";
  const folder = join(library, "ZZA/ZZA_2020_LFS", version, "Data/Harmonized");
  mkdirSync(folder, { recursive: true });
  linkSync(input(rows), join(folder, `${version}_ALL.dta`));
  return data;
}

await bundle("bench/pipeline.js", "bench/replace-slot.js");

const peer = (engine) => [python, "-B", join(peers, "peer_ingest.py"), engine, input(rows), out];
const yesterday = installation();
const commands = {
  pandas: peer("pandas"),
  convert: node("cli.js", "convert", input(rows), out),
  numpy: peer("numpy"),
  pipeline: node("bench/pipeline.js", input(rows), out),
  sync: node("cli.js", "sync", "--data", out),
  convertLarge: node("cli.js", "convert", input(10 * rows), out),
};

// Interleaved, so that whatever else the machine is doing weighs on all alike.
const runs = Object.fromEntries(Object.keys(commands).map((name) => [name, []]));
for (let round = 1; round <= rounds; round++) {
  for (const [name, command] of Object.entries(commands)) runs[name].push(measure(command));
  const seconds = Object.entries(runs).map(([name, all]) => `${name} ${all.at(-1).cpu.toFixed(2)} s`);
  console.error(`Round ${round} of ${rounds}: ${seconds.join(", ")}`);
}
rmSync(out, { recursive: true });
const [program, ...args] = node("bench/replace-slot.js", input(200), input(rows / 5), out, String(rounds));
const slots = JSON.parse(execFileSync(program, args));
rmSync(out, { recursive: true });

const cpu = (name) => median(runs[name].map((run) => run.cpu));
const peak = (name) => Math.max(...runs[name].map((run) => run.megabytes));
console.log(`\nThe engine, as the median of ${rounds} rounds:`);
printFigures({
  "convert against pandas": atLeast(cpu("pandas") / cpu("convert"), 10),
  "convert against tuned numpy": atLeast(cpu("numpy") / cpu("convert"), 3),
  [`Peak memory of convert, ${count(rows)} rows`]: atMost(peak("convert"), 400, " MB"),
  [`Peak memory of convert, ${count(10 * rows)} rows`]: atMost(peak("convertLarge"), 400, " MB"),
  "Time a row at ten times the rows": atMost(cpu("convertLarge") / 10 / cpu("convert"), 1.1),
  "Output size against pyarrow's": atMost(runs.convert[0].bytes / runs.pandas[0].bytes, 1.1),
  "Hash, survey table and both stacks against pandas": atLeast(cpu("pandas") / cpu("pipeline"), 4),
  "The whole daily job, as a share of pandas": atMost(cpu("sync") / cpu("pandas"), 0.5),
  "Replacing a slot among 700 against among 70": atMost(slots.among700 / slots.among70, 1.5),
});
printTable(
  ["Process", "CPU s", "Peak MB"],
  Object.keys(runs).map((name) => [name, cpu(name).toFixed(2), count(peak(name))]),
);
printTable(
  ["Call", "CPU ms"],
  Object.entries(slots).map(([name, milliseconds]) => [name, milliseconds.toFixed(1)]),
);
