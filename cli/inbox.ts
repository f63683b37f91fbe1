import { describeHold } from "@/lib/features/backup/describe-hold";
import { inboxFilter, listInbox } from "@/lib/features/inbox/list-inbox";
import type { Session } from "./session";
import { print, printJson, printTable, tell } from "./terminal";

export async function printInbox(session: Session, json: boolean): Promise<void> {
  const { rows } = await listInbox(session.db, session.destination.id, inboxFilter.parse({}), "all");
  if (json) return printJson(rows);
  if (rows.length === 0) return print("The inbox is empty.");
  printTable(
    ["Kind", "Item", "Detail"],
    rows.map(({ kind, title, detail }) => [kind, title, detail]),
  );
  await printHold(session);
}

/** What an approver must read before "confirm-restore". */
export async function printHold({ db }: Session): Promise<void> {
  const report = await describeHold(db);
  if (!report) return;
  print(`\n${report.intro}`);
  for (const { title, lines } of report.sections)
    print(`\n${title}:\n${(lines.length > 0 ? lines : ["None."]).map((line) => `  ${line}`).join("\n")}`);
  tell(
    '\nNothing enters the Official Use stack, and nothing is sent, until an approver runs "gld-curator confirm-restore".',
  );
}
