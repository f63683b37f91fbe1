import type { Command } from "commander";
import { as, declare, using } from "./declare";

const takeover = () => import("@/cli/takeover");

export function declareTakeover(program: Command): void {
  declare(program, "takeover", {
    summary: "adopt what the predecessor published",
    about:
      "Adopt the studies and releases that the predecessor's notebooks published, so that they are not sent again, and list the classifications that are different here. What is adopted for the deposit folder moves to the catalog once one is connected. It approves nothing, and is safe to repeat.",
    examples: ["ingestion_metadata.csv --as Ana"],
    failsIf: "any part of the file cannot be read; nothing is then saved",
  })
    .argument("<file>", "all rows of the predecessor's _ingestion_metadata, as .csv or .xlsx")
    .addOption(as())
    .action((file: string, options: { as: string }) =>
      using(program, takeover, ({ takeOver }, session) => takeOver(session, file, options.as)),
    );

  declare(program, "adopt-tables", {
    summary: "allow writing to the predecessor's Databricks tables",
    about:
      "Let jobs overwrite tables in Databricks that GLD Curator did not create. An adopted stack is emptied, and filled with only what is approved here. This cannot be undone.",
    examples: ["gld_harmonized_ouo gld_availability --as Ana", "--all --as Ana"],
    failsIf: "DATABRICKS_HOST is not set, or a job that was waiting for a table fails",
  })
    .argument("[table...]", "their names, without catalog or schema")
    .option("--all", "instead of names: every such table")
    .addOption(as())
    .action((tables: string[], options: { all?: true; as: string }, command: Command) => {
      if (Boolean(options.all) === tables.length > 0) command.error("error: name tables, or give --all");
      return using(program, takeover, ({ adoptTables }, session) =>
        adoptTables(session, options.all ? "all" : tables, options.as),
      );
    });
}
