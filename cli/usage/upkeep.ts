import type { Command } from "commander";
import type { Reasoned } from "@/cli/restricting";
import { as, declare, placeOf, reason, using } from "./declare";

const upkeep = () => import("@/cli/upkeep");

export function declareUpkeep(program: Command): void {
  declare(program, "verify", {
    summary: "check the lake against the decisions",
    about:
      "Check from the lake's own files that nothing Confidential is in the Official Use stack, and that every table matches the decisions. It lists each fault, and changes nothing. Run it when no job is running.",
    examples: [""],
    failsIf: "it finds a fault",
  }).action(() => using(program, upkeep, ({ verify }, session) => verify(session)));

  declare(program, "backup", {
    summary: "save the database to a file",
    about:
      "Save every decision, setting and audit event to one file. It can run while a server is running. The lake and the deposits are not in the file, so copy the data folder too. The file has no respondent's row and no secret key, but it has everything that the pages show.",
    examples: ["curator-2030-01-31.backup"],
    failsIf: "there is no such data folder, or the file exists or cannot be written",
  })
    .argument("<file>", "a new file")
    .action(async (file: string) => (await import("@/cli/backup")).backup(placeOf(program), file));

  declare(program, "restore", {
    summary: "replace the database with a backup",
    about:
      'Replace the database with a backup, after saving the current one in the data folder. Stop the server and every worker first. It then cancels all sign-offs, keeps every later restriction that it can find, asks the catalog which release numbers are already used, and runs the daily job. Nothing is published until "confirm-restore". Give it the backup\'s own data folder, or a new one.',
    examples: ["curator-2030-01-31.backup"],
    failsIf:
      "the file is not a complete backup of this installation, or the library, lake or catalog cannot be reached",
  })
    .argument("<file>", "a file that backup wrote")
    .action(async (file: string) => (await import("@/cli/restore")).restore(placeOf(program), file));

  declare(program, "confirm-restore", {
    summary: "end the hold that follows a restore",
    about:
      'Confirm that no restriction is missing after "restore". First read the list that "inbox" prints, and add what is missing with "restrict" or "withhold". Rows can then enter the Official Use stack again, and publications can be sent.',
    examples: ['--reason "Checked with the team" --as Ben'],
    failsIf: "no restore is waiting to be confirmed",
  })
    .addOption(reason())
    .addOption(as())
    .action((options: Reasoned) =>
      using(
        program,
        () => import("@/cli/restore"),
        ({ confirm }, session) => confirm(session, options),
      ),
    );

  declare(program, "convert", {
    summary: "write one Stata file as a Delta table",
    about:
      "Write one Stata file as a Delta table, with every value and label. It needs no library and no data folder. Converting into the same folder again adds a version to that table.",
    examples: ["survey.dta survey-table"],
    failsIf: "any part of the file cannot be read, or the folder contains something else",
  })
    .argument("<file.dta>", "a file in Stata format 104 or later")
    .argument("<dir>", "the table's folder: new, empty, or made by convert")
    .action(async (file: string, dir: string) => (await import("@/cli/convert")).convert(file, dir));
}
