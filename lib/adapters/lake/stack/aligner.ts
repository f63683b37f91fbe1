import type { LoadedRevision, PinnedRevision, RevisionIdentity } from "@/lib/adapters/lake/lake";
import { variableNameOf } from "@/lib/adapters/lake/survey/survey-schema";
import { digestOf } from "@/lib/base/digest";
import type { Harmonization } from "@/lib/core/dictionary/codes";
import type { Dictionary } from "@/lib/core/dictionary/dictionary";
import type { Field } from "@/lib/formats/delta/snapshot";
import { columnOfEntries, countRows, entriesOf, type Column } from "@/lib/formats/parquet/column";
import { encodeColumn, type EncodedColumn } from "@/lib/formats/parquet/encode-column";
import type { ParquetField } from "@/lib/formats/parquet/footer";
import { ParquetFile, type WrittenFile } from "@/lib/formats/parquet/parquet-file";
import { planAlignment, type AlignmentPlan, type Target } from "./alignment-plan";
import { castColumn, castEntries, mergeColumns, withLabels } from "./cast-column";
import { FOLDER_COLUMNS, folderValuesOf } from "./stack-keys";

/** A revision's rows in the stack's names and types, and what was learned on the way. */
export type AlignedFile = WrittenFile &
  Pick<LoadedRevision, "fit" | "harmonization" | "householdLevel"> & { columns: string[]; planDigest: string };

/** One row group of the survey table, by column name. Pages that are already encoded are used again. */
export type SourceGroup = ReadonlyMap<string, { column: Column; encoded?: EncodedColumn }>;

const INSPECTED = ["countrycode", "year", "harmonization", "hhid"] as const;

const folderFields = FOLDER_COLUMNS.map((name): ParquetField => ({
  name,
  type: name === "year" ? "integer" : "string",
}));

/**
 * Writes the file that a stack holds for one revision. Columns that the survey lacks are left out, since Delta reads
 * them as NULL. The partition keys are written too, for readers of plain Parquet.
 */
export class Aligner {
  private readonly plan: AlignmentPlan;
  private readonly file: ParquetFile;
  private readonly inspected: Partial<Record<(typeof INSPECTED)[number], string>> = {};
  private readonly lost = new Map<Target, number>();
  private readonly unknownWithValues = new Set<Field>();
  private rowsOfOtherCountry = 0;
  private rowsOfOtherYear = 0;
  private harmonization: Harmonization | null = null;
  private householdLevel = false;

  constructor(
    path: string,
    fields: readonly Field[],
    private readonly revision: RevisionIdentity,
    private readonly dictionary: Dictionary,
  ) {
    this.plan = planAlignment(fields, dictionary);
    this.file = new ParquetFile(path, [...folderFields, ...this.plan.targets]);
    for (const name of INSPECTED) {
      const alike = fields.filter((field) => variableNameOf(field).toLowerCase() === name);
      this.inspected[name] = (alike.find((field) => variableNameOf(field) === name) ?? alike[0])?.name;
    }
  }

  /** The columns that `add` needs. */
  get sources(): Set<string> {
    const inspected = Object.values(this.inspected).filter((name) => name !== undefined);
    const unknown = this.plan.unknown.map(({ name }) => name);
    return new Set([...this.plan.targets.flatMap(({ sources }) => sources), ...inspected, ...unknown]);
  }

  add(rows: number, stored: SourceGroup): void {
    const group = new Map(stored);
    for (const [name, labels] of this.plan.labels) {
      const column = stored.get(name)?.column;
      if (column) group.set(name, { column: withLabels(column, labels) });
    }
    const values = folderValuesOf(this.revision);
    const codes = new Uint16Array(rows);
    const constants = folderFields.map(({ name, type }) => encodeColumn(columnOfEntries(type, codes, [values[name]!])));
    this.file.writeRowGroup([...constants, ...this.plan.targets.map((target) => this.align(target, group))]);
    this.inspect(group);
  }

  finish(): AlignedFile {
    const { targets, unknown, digest } = this.plan;
    const unknownColumns = unknown.filter((field) => this.unknownWithValues.has(field)).map(variableNameOf);
    const { rowsOfOtherCountry, rowsOfOtherYear, harmonization, householdLevel } = this;
    const losses = targets
      .map((target) => ({ column: target.name, stackType: target.type, values: this.lost.get(target) ?? 0 }))
      .filter(({ values }) => values > 0);
    return {
      ...this.file.finish(),
      columns: targets.map(({ name }) => name),
      planDigest: digest,
      fit: { dictionaryDigest: this.dictionary.digest, losses, unknownColumns, rowsOfOtherCountry, rowsOfOtherYear },
      harmonization,
      householdLevel,
    };
  }

  private align(target: Target, group: SourceGroup): EncodedColumn {
    const sources = target.sources.map((name) => group.get(name)!);
    const columns = sources.map(({ column }) => column);
    const { column, lost } =
      columns.length === 1 ? castColumn(columns[0]!, target.type) : mergeColumns(columns, target.type);
    this.lost.set(target, (this.lost.get(target) ?? 0) + lost);
    return encodeColumn(column, sources[0]!.encoded);
  }

  private inspect(group: SourceGroup): void {
    const [country, year, harmonization, hhid] = INSPECTED.map((name) => group.get(this.inspected[name] ?? "")?.column);
    if (country) {
      const isOther = textsOf(country).map((text) => text !== "" && text.toUpperCase() !== this.revision.country);
      this.rowsOfOtherCountry += countRows(country, isOther);
    }
    if (year) {
      const isOther = castEntries(year, "integer").map((value) => value !== null && value !== this.revision.year);
      this.rowsOfOtherYear += countRows(year, isOther);
    }
    if (harmonization) this.harmonization ??= textsOf(harmonization).map(harmonizationOf).find(Boolean) ?? null;
    if (hhid) this.householdLevel ||= hasValues(hhid);
    for (const field of this.plan.unknown) {
      if (!this.unknownWithValues.has(field) && hasValues(group.get(field.name)!.column))
        this.unknownWithValues.add(field);
    }
  }
}

const textsOf = (column: Column): string[] => entriesOf(column).map((value) => String(value ?? "").trim());

const hasValues = (column: Column): boolean => textsOf(column).some((text) => text !== "");

const harmonizationOf = (text: string): Harmonization | null =>
  /^gld$/i.test(text) ? "GLD" : /^gld[-_ ]?light$/i.test(text) ? "GLD-Light" : null;

/** An aligned file may be used again for as long as this stays the same. */
export const cacheKeyOf = (revision: PinnedRevision, { digest }: Dictionary): string =>
  digestOf([folderValuesOf(revision), revision.table, revision.tableVersion, digest]);
