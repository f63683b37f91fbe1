import { cast } from "@/lib/core/dictionary/cast";
import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import { stackedLabels, type Labels } from "@/lib/core/dictionary/stacked-labels";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { VariableProfile } from "@/lib/core/surveys/profile";
import { isArea, isSurveyLevel } from "@/lib/features/quality/checks/variables";
import type { StataVariable } from "@/lib/formats/stata/stata-file";
import { AmountTotals } from "./amount-totals";
import { exactFigures, NO_FIGURES, safeFigures, type Figures } from "./amounts";
import type { Column } from "./column";
import { poolRare, type Tally } from "./pool-rare";

/** Enough for a country's provinces. */
const MAX_FREQUENCIES = 100;
const MAX_TEXT_LENGTH = 200;

const stataTypes = { byte: "byte", short: "int", integer: "long", float: "float", double: "double", string: "string" };
const byValue = new Intl.Collator("en", { numeric: true }).compare;

/** Whether values that turn out to be few may be listed. */
function mayBeListed({ type }: StataVariable, definition: DictionaryColumn): boolean {
  if (isSurveyLevel(definition.name) || isArea(definition.name) || definition.name === "wave") return true;
  // Whole numbers are codes. So are numbers where text is declared; a double is an amount.
  return type !== "string" && definition.type !== "double";
}

type Listing = Pick<VariableProfile, "frequencies" | "pooled">;

/** One variable over the whole file, and how much of that may be stored. */
export class VariableSummary<Definition extends DictionaryColumn | null = DictionaryColumn | null> {
  readonly isText: boolean;
  readonly valueLabels: Labels | null;
  /** Those that the stack takes in place of numbers. */
  readonly stackedLabels: Labels | null;
  filled = 0;
  varies = false;

  private first: number | string | null = null;
  /** Null once it is clear that the values will not be listed. */
  private counts: Map<number | string, number> | null;
  private readonly amounts: AmountTotals | null;

  constructor(
    private readonly variable: StataVariable,
    readonly definition: Definition,
  ) {
    this.isText = variable.type === "string";
    this.valueLabels = this.isText ? null : variable.valueLabels;
    this.stackedLabels = definition && stackedLabels(definition, this.valueLabels);
    // Only the dictionary can say that a variable is harmless.
    const isHarmless = definition !== null && !definition.identifies;
    this.counts = isHarmless && mayBeListed(variable, definition) ? new Map() : null;
    this.amounts = isHarmless && !this.isText && definition.type !== "string" ? new AmountTotals() : null;
  }

  add(column: Column, filledRows: number): void {
    if (filledRows === 0) return;
    this.filled += filledRows;
    this.amounts?.add(column.numbers, column.rowsByEntry());
    for (let entry = 0; entry < column.entries && (this.counts || !this.varies); entry++) {
      if (!column.isFilled(entry)) continue;
      const value = this.isText ? column.text(entry) : column.numbers[entry]!;
      this.varies ||= value !== (this.first ??= value);
      if (this.counts) this.tally(this.counts, value, column.rowsByEntry()[entry]!);
    }
  }

  profile(rows: number, isEnough: IsEnough): VariableProfile {
    const { variable, filled } = this;
    const listing = this.listing(isEnough);
    const { min, max, mean, percentiles } = this.figures(listing, isEnough);
    return {
      name: storable(variable.name),
      label: storable(variable.label) || null,
      type: stataTypes[variable.type],
      missingShare: rows === 0 ? 1 : rounded((rows - filled) / rows),
      min: min === null ? null : this.asTyped(min),
      max: max === null ? null : this.asTyped(max),
      mean: mean === null ? null : rounded(mean),
      percentiles,
      ...listing,
    };
  }

  private tally(counts: Map<number | string, number>, value: number | string, rows: number): void {
    const before = counts.get(value);
    const isTooLong = typeof value === "string" && value.length > MAX_TEXT_LENGTH;
    if (before === undefined && (counts.size === MAX_FREQUENCIES || isTooLong)) this.counts = null;
    else counts.set(value, (before ?? 0) + rows);
  }

  private listing(isEnough: IsEnough): Listing {
    const { counts, definition, variable } = this;
    if (!counts || !definition || this.filled === 0) return { frequencies: null, pooled: 0 };
    const codes = definition.allowed?.kind === "codes" ? definition.allowed.labels : {};
    const { common, pooled } = poolRare([...counts].sort(inOrder), definition, isEnough);
    const frequencies = common.map(([value, count]) => {
      if (typeof value === "string") return { value: storable(value), label: null, count };
      const label = variable.valueLabels?.[value] || codes[value];
      return { value: String(this.asTyped(value)), label: label ? storable(label) : null, count };
    });
    return { frequencies, pooled };
  }

  private figures({ frequencies, pooled }: Listing, isEnough: IsEnough): Figures {
    // Beside the listed values, any figure would tell something of the pooled ones.
    if (!this.amounts || pooled > 0) return NO_FIGURES;
    return frequencies ? exactFigures(this.amounts) : safeFigures(this.amounts, isEnough);
  }

  /** 0.1 in a float, not 0.10000000149011612. */
  private asTyped(value: number): number {
    return Number(cast(value, "string", this.variable.type === "float"));
  }
}

const inOrder = ([a]: Tally, [b]: Tally): number =>
  typeof a === "number" && typeof b === "number" ? a - b : byValue(String(a), String(b));

/** Ten digits keep one row in a billion, and a profile short. */
const rounded = (value: number): number => Number(value.toPrecision(10));

/** PostgreSQL's jsonb refuses NUL, which a long string can hold, and half a character, which cutting can leave. */
const storable = (text: string): string => text.slice(0, MAX_TEXT_LENGTH).replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
