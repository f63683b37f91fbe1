import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { saveMetadata } from "@/lib/commands/metadata";
import { refusal } from "@/lib/errors/curator-error";
import { loadMetadata, readMetadataFile, writeMetadataFile } from "@/lib/metadata/metadata-table";
import { editsOfImport } from "@/lib/record/metadata-edits";
import { counted, excerpt } from "@/lib/text/format";
import { MAX_WORKBOOK_BYTES } from "@/lib/workbook/read-workbook";
import type { Session } from "./session";
import { print, printJson, tell } from "./terminal";

export async function importMetadata(session: Session, path: string, as: string): Promise<void> {
  const bytes = await buffer(createReadStream(path, { end: MAX_WORKBOOK_BYTES })).catch(() => {
    throw refusal("NO_FILE", `${path} cannot be opened.`, "Check the file's name.");
  });
  const imported = await readMetadataFile(basename(path), bytes);
  const edits = editsOfImport(imported, await loadMetadata(session.db));
  const { result } = await session.act(as, saveMetadata, { ...edits, reason: `Imported from ${basename(path)}` });

  // A workbook may be older than what it replaces.
  for (const { row, column, base } of edits.cells.filter((edit) => edit.base))
    tell(`Replaced ${column} of ${row}, which was "${excerpt(base)}". The cell's history keeps that.`);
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
