import { basename } from "node:path";
import { commands } from "@/lib/application/registry";
import { refusal } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { ADOPTION_WARNING, describeTakeover } from "@/lib/features/takeover/describe-takeover";
import { readExport } from "@/lib/features/takeover/read-export";
import type { Session } from "./session";
import { openTableFile } from "./table-file";
import { print, printTable, tell } from "./terminal";

export async function takeOver(session: Session, path: string, as: string): Promise<void> {
  const fileName = basename(path);
  const rows = await readExport(fileName, await openTableFile(path));
  if ((await session.db.version.count()) === 0) {
    // Someone who may not decide here learns that before the hours that it can take.
    await session.actorNamed(as, "admin");
    tell("No folder has been discovered yet, so the daily job runs first.");
    await session.act(as, commands.runDailyJob, {});
  }

  const { result } = await session.act(as, commands.takeOver, { fileName, rows });
  const { summary, sections } = describeTakeover(result);
  print(summary.join("\n"));
  for (const { title, note, columns, rows } of sections) {
    print(`\n${title} (${rows.length})\n${note}`);
    printTable(columns, rows);
  }
}

export async function adoptTables(session: Session, tables: string[] | "all", as: string): Promise<void> {
  if (!session.host.settings.databricks)
    throw refusal(
      "NO_DATABRICKS",
      "Only tables in Databricks are adopted.",
      "First set DATABRICKS_HOST and the other DATABRICKS_ settings.",
    );
  tell(ADOPTION_WARNING);
  const { adopted } = (await session.act(as, commands.adoptTables, { tables })).result;
  if (adopted.length === 0) return print("Already adopted. Nothing was changed.");
  print(`Adopted ${tables === "all" ? "every table" : counted(adopted.length, "table")}.`);
}
