import { z } from "zod";
import type { InScratch } from "@/lib/adapters/lake/lake";
import { markOf } from "@/lib/adapters/lake/stack/revision-marks";
import { VALUE_LABELS, variableNameOf } from "@/lib/adapters/lake/survey/survey-schema";
import { columnFinder, type Dictionary } from "@/lib/core/dictionary/dictionary";
import type { Field } from "@/lib/formats/delta/snapshot";
import type { Volume } from "./volume";

/** Value labels as JSON, by column. */
const note = z.record(z.string(), z.string());

const isNumeric = ({ type }: Field): boolean => type !== "string";

const pathOf = (label: string): string => `labels/${markOf(label)}`;

/**
 * SQL cannot read a table's value labels back. A stack needs those of numbers bound for a text column, and a comparison
 * needs them all. They can hold names and identifiers, so they are kept in the volume, and never in our database.
 */
export class LabelNotes {
  private readonly find: ReturnType<typeof columnFinder>;

  constructor(
    private readonly volume: Volume,
    private readonly inScratch: InScratch,
    dictionary: Dictionary,
  ) {
    this.find = columnFinder(dictionary);
  }

  /** `fields` are from the Stata file. */
  async keep(label: string, fields: readonly Field[]): Promise<void> {
    const entries = fields.filter(isNumeric).map(({ name, metadata }) => [name, metadata[VALUE_LABELS] ?? "{}"]);
    const text = JSON.stringify(Object.fromEntries(entries));
    if (entries.length > 0) await this.inScratch((dir) => this.volume.writeText(pathOf(label), text, dir));
  }

  /** `fields` are from the table. They get the labels that were kept. */
  async addTo(label: string, fields: Field[]): Promise<Field[]> {
    if (!fields.some(isNumeric)) return fields;
    const kept = new Map(Object.entries((await this.volume.readJson(pathOf(label), note)) ?? {}));
    return fields.map((field) => {
      const labels = kept.get(field.name);
      return labels === undefined ? field : { ...field, metadata: { ...field.metadata, [VALUE_LABELS]: labels } };
    });
  }

  /** Whether only the Stata file can tell labels that the stack needs. */
  areLackingIn(fields: readonly Field[]): boolean {
    return this.needed(fields).some(({ metadata }) => !(VALUE_LABELS in metadata));
  }

  private needed(fields: readonly Field[]): Field[] {
    return fields.filter((field) => isNumeric(field) && this.find(variableNameOf(field))?.type === "string");
  }
}
