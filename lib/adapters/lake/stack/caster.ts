import type { LoadedRevision } from "@/lib/adapters/lake/lake";
import { variableNameOf } from "@/lib/adapters/lake/survey/survey-schema";
import type { Harmonization } from "@/lib/core/dictionary/codes";
import type { Dictionary } from "@/lib/core/dictionary/dictionary";
import type { Field } from "@/lib/formats/delta/snapshot";
import { countRows, entriesOf, type Column } from "@/lib/formats/parquet/column";
import type { EncodedColumn } from "@/lib/formats/parquet/encode-column";
import { planAlignment, type AlignmentPlan, type Target } from "./alignment-plan";
import { castColumn, castEntries, mergeColumns, withLabels } from "./cast-column";

type Source = { column: Column; encoded?: EncodedColumn };

/** One row group of the survey table, by column name. Pages that are already encoded are used again. */
export type SourceGroup = ReadonlyMap<string, Source>;

export type CastFindings = Pick<LoadedRevision, "fit" | "harmonization" | "householdLevel">;

const INSPECTED = ["countrycode", "year", "harmonization", "hhid"] as const;

/** Puts a survey's rows into the stack's names and types, and notes what does not fit. */
export class Caster {
  readonly plan: AlignmentPlan;
  private readonly inspected: Partial<Record<(typeof INSPECTED)[number], string>> = {};
  private readonly lost = new Map<Target, number>();
  private readonly unknownWithValues = new Set<Field>();
  private rowsOfOtherCountry = 0;
  private rowsOfOtherYear = 0;
  private harmonization: Harmonization | null = null;
  private householdLevel = false;

  constructor(
    fields: readonly Field[],
    private readonly keys: { country: string; year: number },
    private readonly dictionary: Dictionary,
  ) {
    this.plan = planAlignment(fields, dictionary);
    for (const name of INSPECTED) {
      const alike = fields.filter((field) => variableNameOf(field).toLowerCase() === name);
      this.inspected[name] = (alike.find((field) => variableNameOf(field) === name) ?? alike[0])?.name;
    }
  }

  /** The columns that `cast` needs. */
  get sources(): Set<string> {
    const inspected = Object.values(this.inspected).filter((name) => name !== undefined);
    const unknown = this.plan.unknown.map(({ name }) => name);
    return new Set([...this.plan.targets.flatMap(({ sources }) => sources), ...inspected, ...unknown]);
  }

  /** One for each of the plan's targets. */
  cast(stored: SourceGroup): Source[] {
    const group = new Map(stored);
    for (const [name, labels] of this.plan.labels) {
      const column = stored.get(name)?.column;
      if (column) group.set(name, { column: withLabels(column, labels) });
    }
    this.inspect(group);
    return this.plan.targets.map((target) => this.align(target, group));
  }

  findings(): CastFindings {
    const { targets, unknown } = this.plan;
    const unknownColumns = unknown.filter((field) => this.unknownWithValues.has(field)).map(variableNameOf);
    const { rowsOfOtherCountry, rowsOfOtherYear, harmonization, householdLevel } = this;
    const losses = targets
      .map((target) => ({ column: target.name, stackType: target.type, values: this.lost.get(target) ?? 0 }))
      .filter(({ values }) => values > 0);
    return {
      fit: { dictionaryDigest: this.dictionary.digest, losses, unknownColumns, rowsOfOtherCountry, rowsOfOtherYear },
      harmonization,
      householdLevel,
    };
  }

  private align(target: Target, group: SourceGroup): Source {
    const sources = target.sources.map((name) => group.get(name)!);
    const columns = sources.map(({ column }) => column);
    const { column, lost } =
      columns.length === 1 ? castColumn(columns[0]!, target.type) : mergeColumns(columns, target.type);
    this.lost.set(target, (this.lost.get(target) ?? 0) + lost);
    return { column, encoded: sources[0]!.encoded };
  }

  private inspect(group: SourceGroup): void {
    const [country, year, harmonization, hhid] = INSPECTED.map((name) => group.get(this.inspected[name] ?? "")?.column);
    if (country) {
      const isOther = textsOf(country).map((text) => text !== "" && text.toUpperCase() !== this.keys.country);
      this.rowsOfOtherCountry += countRows(country, isOther);
    }
    if (year) {
      const isOther = castEntries(year, "integer").map((value) => value !== null && value !== this.keys.year);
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
