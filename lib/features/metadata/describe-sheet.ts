import { z } from "zod";
import { groupBy } from "@/lib/base/collections";
import { rowKeyOf, surveyKeyOf } from "@/lib/core/catalog-record/survey-metadata";
import type { Tx } from "@/lib/core/db/client";
import { readCountryNames, readSetting } from "@/lib/core/db/settings";
import { storedSuggestions } from "@/lib/core/db/stored";
import { loadRecordInputs } from "@/lib/features/publishing/catalog-record/record-inputs";
import { importEdits, type Import } from "./import-edits";
import { splitRowKey } from "./metadata-edits";
import { listColumns } from "./metadata-table";

export type SavedCell = { column: string; value: string; by: string; at: Date };
export type Suggestion = { column: string; value: string; from: string };

export type SheetRow = {
  key: string;
  countryName: string;
  /** False for a survey that was discovered and has no row yet. */
  exists: boolean;
  /** The years in which it was discovered; null if it has not been. */
  years: string | null;
  cells: SavedCell[];
  /** From its programs' headers. They count for nothing until a person accepts them. */
  suggestions: Suggestion[];
  documentationUrl: string | null;
};

export type Sheet = { columns: string[]; rows: SheetRow[]; hasLinks: boolean };

/** Surveys without a row come first. */
export async function describeSheet(db: Tx): Promise<Sheet> {
  const saved = new Map(
    (await db.metadataRow.findMany({ include: { cells: true } })).map((row) => [rowKeyOf(row), row.cells]),
  );
  const series = await db.survey.groupBy({ by: ["country", "name"], _min: { year: true }, _max: { year: true } });
  const discovered = new Map(
    series.map((one) => [rowKeyOf({ country: one.country, survey: surveyKeyOf(one.name) }), one]),
  );
  const [nameOf, inputsOf, suggestions] = await Promise.all([
    readCountryNames(db),
    loadRecordInputs(db),
    loadSuggestions(db),
  ]);

  const rows = [...new Set([...discovered.keys(), ...saved.keys()])].sort().map((key): SheetRow => {
    const { country, survey } = splitRowKey(key);
    const [first, last] = [discovered.get(key)?._min.year, discovered.get(key)?._max.year];
    return {
      key,
      countryName: nameOf(country),
      exists: saved.has(key),
      years: first ? [...new Set([first, last])].join("-") : null,
      cells: (saved.get(key) ?? []).map(({ column, value, by, at }) => ({ column, value, by, at })),
      suggestions: suggestions.get(key) ?? [],
      documentationUrl: inputsOf({ country, name: survey, year: last ?? 0 }).documentationUrl,
    };
  });
  const hasLinks = (await readSetting(db, "documentation-links")).enabled;
  return { columns: await listColumns(db), rows: rows.sort((a, b) => Number(a.exists) - Number(b.exists)), hasLinks };
}

/** From the newest program of each series that has any. */
async function loadSuggestions(db: Tx): Promise<Map<string, Suggestion[]>> {
  const programs = await db.$queryRaw<{ country: string; survey: string; name: string; suggestions: unknown }[]>`
    SELECT DISTINCT ON (s.country, s.name) s.country, s.name AS survey, v.name, v.suggestions
    FROM "Version" v JOIN "Survey" s ON s.id = v."surveyId" WHERE v.suggestions <> '{}'
    ORDER BY s.country, s.name, s.year DESC, v.master DESC, v.adaptation DESC`;
  const suggestions = programs.flatMap(({ country, survey, name, suggestions }) =>
    Object.entries(storedSuggestions.parse(suggestions)).map(([column, value]) => ({
      row: rowKeyOf({ country, survey: surveyKeyOf(survey) }),
      column,
      value,
      from: name,
    })),
  );
  return groupBy(suggestions, ({ row }) => row);
}

export type PastValue = { id: number; value: string; by: string; at: Date };

/** Newest first. */
export async function cellHistory(db: Tx, row: string, column: string): Promise<PastValue[]> {
  const events = await db.auditEvent.findMany({
    where: { subject: row, type: "metadata.edited", details: { path: ["column"], equals: column } },
    orderBy: { id: "desc" },
  });
  return events.map(({ id, actor, at, details }) => ({
    id,
    by: actor,
    at,
    value: z.object({ after: z.string() }).parse(details).after,
  }));
}

/** `offer` is null when the workbook has nothing new: it matches, or differs only by values that have been replaced. */
export type LibraryWorkbook = { path: string; problem: string | null; offer: Import | null };

export async function describeLibraryWorkbook(db: Tx, person: string): Promise<LibraryWorkbook | null> {
  const workbook = await readSetting(db, "library-workbook");
  if (!workbook) return null;
  const { path, table, problem } = workbook;
  const offer = table && (await importEdits(db, table, person));
  return { path, problem, offer: offer?.hasNews ? offer : null };
}
