import { isArea, isIdentifier, isSurveyLevel } from "@/lib/checks/variables";
import { cast } from "@/lib/dictionary/cast";
import type { DictionaryColumn } from "@/lib/dictionary/dictionary-column";
import type { VariableProfile } from "@/lib/findings/profile";
import type { StataVariable } from "@/lib/stata/stata-file";
import type { Column } from "./column";

/** Enough for a country's provinces. */
const MAX_FREQUENCIES = 100;
const MAX_TEXT_LENGTH = 200;
/** A variable of unknown meaning may be a telephone number or a coordinate, unless its values are this small. */
const MAX_UNKNOWN_CODE = 99;
const NAMED_LIKE_AN_IDENTIFIER = /id($|_|\d)|^id|^(hh|psu|ssu)/i;

const stataTypes = { byte: "byte", short: "int", integer: "long", float: "float", double: "double", string: "string" };
const byValue = new Intl.Collator("en", { numeric: true }).compare;

/** Whether values that turn out to be few may be listed. */
function mayBeListed({ name, type }: StataVariable, definition: DictionaryColumn | null): boolean {
  if (!definition) return type !== "string" && !NAMED_LIKE_AN_IDENTIFIER.test(name);
  if (isSurveyLevel(definition.name) || isArea(definition.name) || definition.name === "wave") return true;
  // Whole numbers are codes. So are numbers where text is declared; a double is an amount.
  return type !== "string" && definition.type !== "double" && !isIdentifier(definition.name);
}

/** One variable over the whole file, and how much of that a page may show. */
export class VariableSummary<Definition extends DictionaryColumn | null = DictionaryColumn | null> {
  readonly isText: boolean;
  filled = 0;
  varies = false;

  private first: string | null = null;
  private min = Infinity;
  private max = -Infinity;
  private sum = 0;
  /** Null once it is clear that the values will not be listed. */
  private counts: Map<number | string, number> | null;

  constructor(
    private readonly variable: StataVariable,
    readonly definition: Definition,
  ) {
    this.isText = variable.type === "string";
    this.counts = mayBeListed(variable, definition) ? new Map() : null;
  }

  add(column: Column): void {
    const rowsByEntry = column.rowsByEntry();
    if (this.isText) this.addTexts(column, rowsByEntry);
    else this.addNumbers(column.numbers, rowsByEntry);
  }

  profile(rows: number): VariableProfile {
    const { variable, definition, filled, counts } = this;
    const isShown = definition ? !isIdentifier(definition.name) : counts !== null;
    const hasRange = isShown && !this.isText && filled > 0;
    const mean = this.sum / filled;
    return {
      name: storable(variable.name),
      label: storable(variable.label) || null,
      type: stataTypes[variable.type],
      missingShare: rows === 0 ? 1 : rounded((rows - filled) / rows),
      min: hasRange ? this.asTyped(this.min) : null,
      max: hasRange ? this.asTyped(this.max) : null,
      mean: hasRange && Number.isFinite(mean) ? rounded(mean) : null,
      frequencies: counts && filled > 0 ? this.frequencies(counts) : null,
    };
  }

  private addNumbers(numbers: Float64Array, rowsByEntry: Int32Array): void {
    let { filled, sum, min, max } = this;
    for (let entry = 0; entry < numbers.length; entry++) {
      const value = numbers[entry]!;
      const rows = rowsByEntry[entry]!;
      if (Number.isNaN(value)) continue;
      filled += rows;
      sum += value * rows;
      if (value < min) min = value;
      if (value > max) max = value;
      if (this.counts) this.tally(value, rows);
    }
    Object.assign(this, { filled, sum, min, max, varies: min < max });
  }

  private addTexts(column: Column, rowsByEntry: Int32Array): void {
    for (let entry = 0; entry < column.entries; entry++) {
      if (!column.isFilled(entry)) continue;
      this.filled += rowsByEntry[entry]!;
      if (this.varies && !this.counts) continue;
      const text = column.text(entry);
      this.varies ||= text !== (this.first ??= text);
      this.tally(text, rowsByEntry[entry]!);
    }
  }

  private tally(value: number | string, rows: number): void {
    const { counts } = this;
    if (!counts) return;
    const before = counts.get(value);
    if (before === undefined && (counts.size === MAX_FREQUENCIES || !this.looksLikeCode(value))) this.counts = null;
    else counts.set(value, (before ?? 0) + rows);
  }

  private looksLikeCode(value: number | string): boolean {
    if (typeof value === "string") return value.length <= MAX_TEXT_LENGTH;
    if (this.definition || this.variable.valueLabels?.[value] !== undefined) return true;
    return Number.isInteger(value) && Math.abs(value) <= MAX_UNKNOWN_CODE;
  }

  private frequencies(counts: Map<number | string, number>): VariableProfile["frequencies"] {
    const allowed = this.definition?.allowed;
    const codes = allowed?.kind === "codes" ? allowed.labels : {};
    return [...counts]
      .sort(([a], [b]) => (typeof a === "number" && typeof b === "number" ? a - b : byValue(String(a), String(b))))
      .map(([value, count]) => {
        if (typeof value === "string") return { value: storable(value), label: null, count };
        const label = this.variable.valueLabels?.[value] || codes[value];
        return { value: String(this.asTyped(value)), label: label ? storable(label) : null, count };
      });
  }

  /** 0.1 in a float, not 0.10000000149011612. */
  private asTyped(value: number): number {
    return Number(cast(value, "string", this.variable.type === "float"));
  }
}

/** Ten digits keep one row in a billion, and a profile short. */
const rounded = (value: number): number => Number(value.toPrecision(10));

/** PostgreSQL's jsonb refuses NUL, which a long string can hold, and half a character, which cutting can leave. */
const storable = (text: string): string => text.slice(0, MAX_TEXT_LENGTH).replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
