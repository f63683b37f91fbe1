import type { Tx } from "@/lib/db/client";
import type { MetadataTable } from "@/lib/db/settings";
import { isCountry } from "@/lib/record/country-name";
import { columnMeant } from "@/lib/record/metadata-edits";
import { cellProblem, metadataColumns, surveyKeyOf, surveyKeyProblem, tidyCell } from "@/lib/record/survey-metadata";
import { readWorkbook } from "@/lib/workbook/read-workbook";
import { writeWorkbook } from "@/lib/workbook/write-workbook";

const knownColumns = metadataColumns.map(({ name }) => name);
export const workbookRules = {
  knownColumns,
  isCountry,
  surveyKeyOf,
  surveyKeyProblem,
  columnMeant,
  tidyCell,
  cellProblem,
};

/** The known columns, then the team's own in the order in which they came. */
export async function listColumns(tx: Tx): Promise<string[]> {
  return [
    ...knownColumns,
    ...(await tx.metadataColumn.findMany({ orderBy: { position: "asc" } })).map(({ name }) => name),
  ];
}

/** By country and survey. */
export async function loadMetadata(tx: Tx): Promise<MetadataTable> {
  const columns = await listColumns(tx);
  const rows = (await tx.metadataRow.findMany({ include: { cells: true } })).map(({ country, survey, cells }) => {
    const values = new Map(cells.map(({ column, value }) => [column, value]));
    return { country, survey, values: columns.map((column) => values.get(column) ?? "") };
  });
  // Sorted here, since a database's order depends on its locale.
  return { columns, rows: rows.sort((a, b) => (a.country + a.survey < b.country + b.survey ? -1 : 1)) };
}

export async function readMetadataFile(fileName: string, bytes: Buffer): Promise<MetadataTable> {
  const { columns, rows } = await readWorkbook(fileName, bytes, workbookRules);
  return {
    columns,
    rows: rows.map(({ country, survey, cells }) => ({
      country,
      survey,
      values: columns.map((column) => cells[column] ?? ""),
    })),
  };
}

const cellsOf = (columns: string[], values: string[]): Record<string, string> =>
  Object.fromEntries(columns.map((column, index) => [column, values[index] ?? ""]));

export const writeMetadataFile = ({ columns, rows }: MetadataTable): Promise<Buffer> =>
  writeWorkbook(
    columns,
    rows.map(({ country, survey, values }) => ({ country, survey, cells: cellsOf(columns, values) })),
  );
