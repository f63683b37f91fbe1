// How long a restriction waits behind each act on 2,000 drafts.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { atMost, count, judged, printTable } from "./figures.js";
import { bundle, input, node } from "./measure.js";
import { cliPath, options } from "./setting.js";

const DRAFTS = 2000;
const DOCUMENTS = 30;
const NAME = "ZZA_2020_LFS_V01_M_V01_A_GLD";
const work = mkdtempSync(join(options.dir, "drafts-"));
const [data, library] = [join(work, "data"), join(work, "library")];

function place(path) {
  const file = join(library, "ZZA/ZZA_2020_LFS", NAME, path);
  mkdirSync(dirname(file), { recursive: true });
  return file;
}

const cli = (...args) =>
  execFileSync(process.execPath, [cliPath, "--data", data, "--library", library, ...args], { stdio: "pipe" });

try {
  copyFileSync(input(20_000), place(`Data/Harmonized/${NAME}_ALL.dta`));
  writeFileSync(place(`Programs/${NAME}_ALL.do`), "* A program\n");
  for (let i = 0; i < DOCUMENTS; i++) writeFileSync(place(`Doc/Technical/Manual, part ${i}.pdf`), "%PDF-1.4\n");
  cli("sync");
  cli("approve", NAME, "--classification", "official-use", "--reason", "Synthetic", "--as", "Ana");
  cli("preview", NAME);

  await bundle("bench/wait-behind.js");
  const [command, ...args] = node("bench/wait-behind.js", data, String(DRAFTS));
  const { bytes, waits } = JSON.parse(execFileSync(command, args));
  console.log(`\nA restriction's wait behind an act on ${count(DRAFTS)} drafts of ${count(bytes / 1000)} kB each:`);
  printTable(
    ["Act", "Wait, ≤ 2 s", "CPU s"],
    Object.entries(waits).map(([act, { seconds, cpu }]) => [act, judged(atMost(seconds, 2, " s")), cpu.toFixed(2)]),
  );
} finally {
  rmSync(work, { recursive: true });
}
