import type { Command } from "commander";
import { declare, using } from "./declare";

const upkeep = () => import("../upkeep");

export function declareUpkeep(program: Command): void {
  declare(program, "verify", {
    summary: "check the lake against the decisions",
    about:
      "Check from the lake's own files that nothing Confidential is in the Official Use stack, and that every table matches the decisions. It lists each fault, and changes nothing. Run it when no job is running.",
    examples: [""],
    failsIf: "it finds a fault",
  }).action(() => using(program, upkeep, ({ verify }, session) => verify(session)));

  declare(program, "convert", {
    summary: "write one Stata file as a Delta table",
    about:
      "Write one Stata file as a Delta table, with every value and label. It needs no library and no data folder. Converting into the same folder again adds a version to that table.",
    examples: ["survey.dta survey-table"],
    failsIf: "the file cannot be read whole, or the folder holds something else",
  })
    .argument("<file.dta>", "a Stata file of release 104 or later")
    .argument("<dir>", "the table's folder: new, empty, or made by convert")
    .action(async (file: string, dir: string) => (await import("../convert")).convert(file, dir));
}
