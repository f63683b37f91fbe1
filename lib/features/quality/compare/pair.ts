import type { SurveyVariable } from "@/lib/adapters/lake/lake";
import { cast, LOST } from "@/lib/core/dictionary/cast";
import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import { stackedLabels, type Labels } from "@/lib/core/dictionary/stacked-labels";
import { isArea, isSurveyLevel } from "@/lib/features/quality/checks/variables";
import { Column } from "@/lib/features/quality/profile/column";
import type { StataColumn } from "@/lib/formats/stata/column";
import { hashOfText } from "./hashes";

export const sides = ["before", "after"] as const;
export type Side = (typeof sides)[number];

/** Stata has no infinity, and unlike NaN it equals itself. */
export const MISSING = Infinity;

/** More than any classification has. A variable with more is no code. */
const MAX_CODES = 3_000;
const MAX_CODE_LENGTH = 200;

export type Tally = { text: string } & Record<Side, number>;

/**
 * One variable as two files store it. It turns each value into a number, so that two values give the same number just
 * when they are the same, whatever their storage types. A text gives a hash, which is never stored.
 */
export class Pair {
  /** Whether numbers count as the text that the stacks make of them, which may be their label. */
  readonly isReadAsText: boolean;
  /** One file stores floats, and the other more digits. */
  readonly hasOneFloat: boolean;
  /** How many rows of each file have each value. Null unless the values are codes that may be shown. */
  tallies: Map<number, Tally> | null;
  private readonly labels: Record<Side, Labels | null>;

  constructor(
    readonly before: SurveyVariable,
    readonly after: SurveyVariable,
    readonly definition: DictionaryColumn | null,
  ) {
    const types = [before.type, after.type];
    const [was, now] = [before, after].map(({ valueLabels }) => definition && stackedLabels(definition, valueLabels));
    // Stata's `encode` numbers identifiers anew in each file.
    const isEncoded = Boolean(definition?.identifies && (was ?? now));
    const isMixed = (before.type === "string") !== (after.type === "string");
    this.isReadAsText = definition?.type === "string" && (isMixed || isEncoded);
    this.labels = this.isReadAsText ? { before: was ?? null, after: now ?? null } : { before: null, after: null };
    this.hasOneFloat = types.includes("float") && before.type !== after.type;
    this.tallies = definition && isCode(definition, types.includes("string")) ? new Map() : null;
  }

  columnOf(side: Side, stored: StataColumn): Column {
    return new Column(stored, this.labels[side]);
  }

  /** The number of each entry. */
  valuesOf(side: Side, stored: StataColumn): Float64Array {
    const column = this.columnOf(side, stored);
    const values = new Float64Array(column.entries);
    for (let entry = 0; entry < values.length; entry++)
      values[entry] = column.isFilled(entry) ? this.numberOf(column, entry) : MISSING;
    return values;
  }

  /** To be called once for each row group of each file. */
  tally(side: Side, stored: StataColumn, values: Float64Array): void {
    if (!this.tallies) return;
    const column = this.columnOf(side, stored);
    for (const [entry, rows] of column.rowsByEntry().entries()) {
      const value = values[entry]!;
      const tally = this.tallies.get(value) ?? { text: column.text(entry), before: 0, after: 0 };
      tally[side] += rows;
      this.tallies.set(value, tally);
      if (this.tallies.size > MAX_CODES || tally.text.length > MAX_CODE_LENGTH) return void (this.tallies = null);
    }
  }

  private numberOf(column: Column, entry: number): number {
    const { stored } = column;
    const declared = this.definition?.type;
    if (stored.type !== "string") {
      if (this.isReadAsText) return hashOfText(Buffer.from(column.text(entry)));
      return this.ofNumber(stored.numbers[entry]!, stored.type);
    }
    if (declared && declared !== "string") {
      const number = cast(column.text(entry), "double");
      if (number !== LOST) return typeof number === "number" ? this.ofNumber(number, stored.type) : MISSING;
    }
    const start = stored.starts[entry]!;
    return hashOfText(stored.bytes, start, start + stored.lengths[entry]!);
  }

  /** A float's 0.1 is both the 0.1 of a double and the 0.10000000149011612 that `recast` makes of it. */
  private ofNumber(number: number, type: StataColumn["type"]): number {
    const float = Math.fround(number);
    if (!this.hasOneFloat || type === "float" || float === number) return number + 0;
    const isShort = Number.isFinite(float) && Number(number.toPrecision(9)) === number;
    return isShort && Number(cast(float, "string", true)) === number ? float : number;
  }
}

/** Only the dictionary can say that a variable is harmless. A double is an amount, and other text may be free text. */
function isCode({ name, type, identifies }: DictionaryColumn, isStoredAsText: boolean): boolean {
  if (identifies) return false;
  if (isSurveyLevel(name) || isArea(name) || /^(wave$|occup_isco|industrycat_isic)/.test(name)) return true;
  return type === "integer" || (type === "string" && !isStoredAsText);
}
