import { counted } from "@/lib/base/format";
import type { DictionaryColumn } from "@/lib/core/dictionary/dictionary-column";
import { flagged, hasValues, notChecked, passed, type Check } from "./check";
import { all, any, is, missing, pair, type Rows } from "./rows";
import { SIZE_CLASSES, sizeClassOf, startOfClass } from "./size-classes";
import type { Later, Survey } from "./survey";
import { isAmount } from "./variables";
import { named } from "./wording";

// Block 1: codes for "not reported" that were left among amounts. Someone may well earn 9,999, so the look of a
// number is not enough: it must also be impossible, far from every other value, or much commoner than those near it.

const NEGATIVE_CODE = /^-(\d|9+[6-9]|8+|7+)$/;
/** 99, 9998, 99999.99, 888 and 7777. A round number is never a code. */
const POSITIVE_CODE = /^(9+[7-9]|99+6|99+\.9+|88+|77+)$/;

/** Spares nearly every value a trip through text. */
function mayBeCode(value: number): boolean {
  if (value < 0) return Number.isInteger(value) && NEGATIVE_CODE.test(String(value));
  if (value < 77 || value >= 1e15) return false;
  const whole = Math.floor(value);
  // A code has no cents, or nearly a hundred.
  if (value - whole > 0.01 && value - whole < 0.89) return false;
  const ending = whole % 100;
  if (ending < 96 && ending !== 88 && ending !== 77) return false;
  // A float holds 9999.99 as 9999.990234375.
  return POSITIVE_CODE.test(String(whole === value ? value : Number(value.toFixed(2))));
}

/** Eight nines or more do not fit a float, which rounds them up. Only their distance from the rest shows them. */
const isRoundedCode = (value: number): boolean => value >= 1e8 && Number.isInteger(Math.log10(value));

/** The chance under which so many rows with one value are no accident. */
const UNLIKELY = 5e-5;

/** The values of one variable: those that look like codes one by one, and the others by their size. */
class Values {
  readonly suspects = new Map<number, number>();
  private readonly others = new Float64Array(SIZE_CLASSES);

  add(value: number, rows: number): void {
    if (mayBeCode(value) || isRoundedCode(value)) this.suspects.set(value, (this.suspects.get(value) ?? 0) + rows);
    else if (value > 0) this.others[sizeClassOf(value)]! += rows;
  }

  isCode(value: number, rows: number, { allowed }: DictionaryColumn): boolean {
    if (value < 0 || (allowed?.kind === "range" && value > allowed.max && value >= 99)) return true;
    const own = sizeClassOf(value);
    const all = this.rowsIn(0, SIZE_CLASSES);
    if (isRoundedCode(value)) return all > 0 && this.rowsIn(sizeClassOf(value / 20), SIZE_CLASSES) === 0;
    if (all > 0 && this.rowsIn(sizeClassOf(value / 3), SIZE_CLASSES) === 0) return true;
    if (value < 98) return false;

    // Minimum wages have been 998 and 888. They lie among the other values, where a short code does not.
    const isAtEdge = Math.min(this.rowsIn(0, own), this.rowsIn(own + 1, SIZE_CLASSES)) <= 0.05 * all;
    if (!isAtEdge && !String(value).startsWith("999")) return false;
    const expected = (this.rowsIn(own - 1, own + 2) + 1) / (startOfClass(own + 2) - startOfClass(own - 1));
    let chance = 1;
    for (let row = 1; row <= rows && chance >= UNLIKELY; row++) chance *= expected / row;
    return rows > 8 * expected && chance < UNLIKELY;
  }

  private rowsIn(from: number, to: number): number {
    return this.others.subarray(from, to).reduce((sum, rows) => sum + rows, 0);
  }
}

/** The rows in which the value honestly ends a bracket, as in 50 to 99 workers. */
function endsBracket(upper: string, value: number): Rows {
  const lower = upper.replace("_u", "_l");
  const isAbove = pair(lower, upper, (from, to) => from < to && (to === 99 || to <= 11 * from));
  const isFirmSize = upper.startsWith("firmsize") && value <= 999;
  return all(
    is(upper, value),
    isFirmSize
      ? any(isAbove, missing(lower))
      : all(
          isAbove,
          pair(lower, upper, (from, to) => to <= 2 * from),
        ),
  );
}

type Code = { value: number; rows: number };

function codesIn(survey: Survey, definition: DictionaryColumn): Later<Code[]> {
  const { name } = definition;
  let values: Values | undefined;
  survey.eachNumber(name, (value, rows) => (values ??= new Values()).add(value, rows));
  const ends = /_u(_|$)/.test(name) ? [99, 999, 9999] : [];
  const honest = new Map(ends.map((value) => [value, survey.count(endsBracket(name, value))]));
  return () =>
    [...(values?.suspects ?? [])]
      .map(([value, rows]) => ({ value, rows: rows - (honest.get(value)?.() ?? 0) }))
      .filter(({ value, rows }) => rows > 0 && values!.isCode(value, rows, definition));
}

export const unreportedCodes: Check = {
  id: "unreported-codes",
  title: 'No amount holds a code for "not reported"',
  flaggedTitle: 'Some amounts seem to hold a code for "not reported"',
  expected:
    "An amount that was not reported is missing. No value such as 99, 9998, 99999 or -9 stands apart from the others, or is much commoner than those near it.",
  severity: "oddity",
  prepare(survey) {
    const amounts = [...survey.variables.values()].map(({ definition }) => definition).filter(isAmount);
    const asked = amounts.map((definition) => ({ name: definition.name, codes: codesIn(survey, definition) }));
    return () => {
      const checked = asked.filter(({ name }) => hasValues(survey, name));
      if (checked.length === 0) return notChecked("The file has no amounts.");
      const found = checked
        .map(({ name, codes }) => ({ name, codes: codes().sort((a, b) => b.rows - a.rows || a.value - b.value) }))
        .map((one) => ({ ...one, rows: one.codes.reduce((sum, { rows }) => sum + rows, 0) }))
        .filter(({ rows }) => rows > 0);
      if (found.length === 0) return passed(`No problem was found in ${counted(checked.length, "variable")}.`, 0);

      const places = found.map(({ name, rows, codes: [commonest] }) => {
        const example = survey.isEnough(commonest!.rows) ? `, such as ${Number(commonest!.value.toFixed(2))}` : "";
        return `${name} (${counted(rows, "row")}${example})`;
      });
      // Which rows have a code in several variables is not known, so their counts cannot be added.
      const counts = found.map(({ rows }) => rows);
      const faults = found.map(({ name }) => name);
      const observed = `Found in ${named(places)}.`;
      if (found.length === 1) return flagged(observed, counts[0], { faults });
      return flagged(observed, null, { faults, measures: counts.sort((a, b) => a - b) });
    };
  },
};
