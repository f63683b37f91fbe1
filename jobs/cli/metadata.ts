import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { saveMetadata } from "@/lib/commands/metadata";
import { loadMetadata, readMetadataFile, writeMetadataFile } from "@/lib/metadata/metadata-table";
import { editsOfImport } from "@/lib/record/metadata-edits";
import { counted } from "@/lib/text/format";
import type { Session } from "./session";
import { openTableFile } from "./table-file";
import { print, printJson, tell } from "./terminal";

export async function importMetadata(session: Session, path: string, as: string): Promise<void> {
  const imported = await readMetadataFile(basename(path), await openTableFile(path));
  const edits = editsOfImport(imported, await loadMetadata(session.db));
  const { result } = await session.act(as, saveMetadata, { ...edits, reason: `Imported from ${basename(path)}` });

  // A workbook may be older than what it replaces, so each value that it removes is given in full.
  for (const { row, column, base, value } of edits.cells.filter((edit) => edit.base))
    tell(`${value ? "Replaced" : "Cleared"} ${column} of ${row}, which was ${JSON.stringify(base)}.`);
  print(
    `Read ${counted(imported.rows.length, "row")}: ${counted(edits.rows.length, "new row")}, ${counted(result.cells, "cell")} changed.`,
  );
  if (result.records.length > 0)
    tell(
      `${counted(result.records.length, "catalog record changes", "catalog records change")}; any sign-off of them has lapsed.`,
    );
}

export async function exportMetadata({ db }: Session, path: string | undefined): Promise<void> {
  const table = await loadMetadata(db);
  if (!path) {
    const filled = (values: string[]): object =>
      Object.fromEntries(table.columns.map((column, index) => [column, values[index] || null]));
    return printJson(table.rows.map(({ country, survey, values }) => ({ country, survey, ...filled(values) })));
  }
  await writeFile(path, await writeMetadataFile(table));
  print(`Wrote ${counted(table.rows.length, "row")} to ${path}.`);
}
