// One step of bench/compare.js: two-versions.js (load | pid | no-pid) DIR ROWS
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openLocalLake } from "../lib/adapters/lake/local/local-lake";
import { openProfiler } from "../lib/features/quality/profile/profiler";
import { encodeDta } from "../lib/sample/write-dta";
import { load } from "./load.js";

const [step, dir, rows] = [process.argv[2], process.argv[3], Number(process.argv[4])];
const lake = openLocalLake(dir);
const pins = join(dir, "pins.json");

/** The second version has its rows in another order, and other answers for one person in ten. */
function columnsOf(version) {
  const people = Array.from({ length: rows }, (_, row) => (version === 1 ? row : (row * 7919) % rows));
  const edit = (person) => Number(version === 2 && person % 10 === 0);
  const column = (name, type, valueOf) => ({ name, type, values: people.map(valueOf) });
  return [
    column("pid", "str", (person) => String(person).padStart(16, "0")),
    column("hhid", "str", (person) => String(person >> 2).padStart(14, "0")),
    column("weight", "double", (person) => 50 + person / 7),
    column("age", "byte", (person) => person % 90),
    column("lstatus", "byte", (person) => 1 + ((person + edit(person)) % 3)),
    column("occup_isco", "str", (person) => String(1000 + (person % 400) + edit(person))),
    column("wage_no_compen", "float", (person) => (person % 100_000) + edit(person)),
  ];
}

if (step === "load") {
  const path = join(dir, "survey.dta");
  const loaded = [];
  for (const version of [1, 2]) {
    writeFileSync(path, encodeDta(columnsOf(version)));
    loaded.push(await load(lake, path, { version }));
  }
  rmSync(path);
  writeFileSync(pins, JSON.stringify(loaded));
} else {
  const [earlier, later] = JSON.parse(readFileSync(pins, "utf8"));
  const profiler = openProfiler();
  const { variables } = await lake.withSurveyFiles(earlier, (before) =>
    lake.withSurveyFiles(later, (after) => profiler.compare({ before, after, isOneSurvey: step === "pid" })),
  );
  await profiler.close();
  const { changed } = variables.find(({ name }) => name === "lstatus");
  if (step === "pid" && changed !== Math.ceil(rows / 10)) throw new Error(`It found ${changed} changes.`);
}
await lake.close();
