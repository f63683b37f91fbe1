// The worker's comparison of two versions of five million rows and seven variables, from the local lake.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { atMost, count, printFigures, printTable } from "./figures.js";
import { bundle, node, usedBy } from "./measure.js";
import { options } from "./setting.js";

const rows = 5 * Number(options.rows);
const dir = join(options.dir, "compare");
const run = (step) => usedBy(node("bench/two-versions.js", step, dir, String(rows)));

await bundle("bench/two-versions.js");
rmSync(dir, { recursive: true, force: true });
mkdirSync(dir);
run("load");
const used = Object.entries({ "by pid": run("pid"), "without pid": run("no-pid") });
rmSync(dir, { recursive: true });

console.log(`\nComparing two versions of ${count(rows)} rows:`);
printFigures(
  Object.fromEntries(used.map(([how, { megabytes }]) => [`Peak memory, ${how}`, atMost(megabytes, 700, " MB")])),
);
printTable(
  ["Comparison", "CPU s"],
  used.map(([how, { cpu }]) => [how, cpu.toFixed(1)]),
);
